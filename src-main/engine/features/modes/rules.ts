import { modeOf } from '../../../domain/features/modes';
import type { RunRules } from '../../runs/rules/settle';

export const rules: RunRules = {
  atEnd: (state) => modeOf(state) !== (state.start.mode ?? 'ask') && { mode: modeOf(state) },
};
