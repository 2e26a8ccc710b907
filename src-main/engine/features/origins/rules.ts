import { isBatchChat } from '../../../domain/batches';
import { isCheckChat } from '../../../domain/checks';
import type { RunRules } from '../../runs/rules/settle';

export const rules: RunRules = {
  endsAtLimit: ({ start: { visit, mcp_client, started_by, chat_id } }) =>
    Boolean(visit || mcp_client || started_by) || isCheckChat(chat_id) || isBatchChat(chat_id),
};
