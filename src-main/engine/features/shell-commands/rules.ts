import { endCommands } from '../../../domain/features/background';
import type { RunRules } from '../../runs/rules/settle';

export const rules: RunRules = { beforeEnd: endCommands };
