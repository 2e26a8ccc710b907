import { endCommands } from '../../../domain/run/background';
import type { RunRules } from '../../runs/rules/settle';

export const rules: RunRules = { beforeEnd: endCommands };
