import { saleOf } from '../../../domain/features/charges';
import { isSuccess } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import type { RunRules } from '../../runs/rules/settle';

export const hasAnswered = ({ root, openTasks }: RunState): boolean =>
  root?.reply !== undefined && isSuccess(root.reply) && openTasks.size === 0;

/** A run that was sold ends after the first try to settle, so that its timeline tells how that went. A fork sells nothing. */
export const awaitsSettlement = (state: RunState): boolean =>
  state.start.visit !== undefined && hasAnswered(state) && saleOf(state).latest?.charge.state === 'pending';

export const rules: RunRules = { keepsOpen: awaitsSettlement };
