import { sessionsOf } from '../../../domain/features/acp-sessions';
import type { RunRules } from '../../runs/rules/settle';

export const rules: RunRules = {
  atEnd(state, { work }) {
    const sessions = sessionsOf(state);
    return work && sessions.length > 0 ? { work: { ...work, sessions } } : {};
  },
};
