import { z } from 'zod';

/** Codes that Muster itself reports. Peers and later versions may use others, so the schema takes any string. */
export type ProblemCode =
  | 'bad_input'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'internal'
  | 'team_invalid'
  | 'team_untrusted'
  | 'workspace_missing'
  | 'save_failed'
  | 'data_too_new'
  | 'data_too_old'
  | 'journal_failed'
  | 'journal_damaged'
  | 'disk_full'
  | 'run_cut_short'
  | 'run_not_active'
  | 'already_answered'
  | 'model_server_down'
  | 'model_missing'
  | 'model_invalid'
  | 'model_too_large'
  | 'download_failed'
  | 'model_failed'
  | 'model_busy'
  | 'model_silent'
  | 'model_looping'
  | 'model_key_refused'
  | 'model_empty_reply'
  | 'model_no_tools'
  | 'context_overflow'
  | 'provider_unavailable'
  | 'invalid_call'
  | 'unknown_agent'
  | 'ambiguous_agent'
  | 'not_permitted'
  | 'refused'
  | 'task_failed'
  | 'agent_gone'
  | 'agent_offline'
  | 'duplicate_id'
  | 'port_in_use'
  | 'key_refused'
  | 'session_lost'
  | 'registry_down'
  | 'timeout'
  | 'cancelled'
  | 'dropped'
  | 'message_unread'
  | 'required_unanswered'
  | 'teammate_failed'
  | 'not_approved'
  | 'no_price'
  | 'reply_cut'
  | 'verify_failed'
  | 'output_invalid'
  | 'not_routed'
  | 'item_failed'
  | 'not_merged'
  | 'tests_failed'
  | 'code_failed'
  | 'nothing_changed'
  | 'cycle'
  | 'repetition'
  | 'no_progress'
  | 'limit_reached'
  | 'skill_missing'
  | 'skill_load_failed'
  | 'skill_failed'
  | 'denied'
  | 'read_first'
  | 'not_read'
  | 'unsupported_citation'
  | 'withheld'
  | 'local_only'
  | 'spending_limit'
  | 'a2a_unreachable'
  | 'a2a_key_refused'
  | 'a2a_failed'
  | 'acp_missing'
  | 'acp_login'
  | 'acp_failed'
  | 'acp_silent'
  | 'secret_missing'
  | 'no_keyring';

/** An expected failure, as data: what happened, whether trying again can help, and what the user can do. */
export const Problem = z.object({
  code: z.string(),
  message: z.string(),
  retryable: z.boolean(),
  hint: z.string().optional(),
  /** A shell command that mends it, for the UI to offer for copying. */
  command: z.string().optional(),
  /** How long a model server asked to get no calls. */
  retry_after_seconds: z.number().min(0).max(3600).optional(),
});
export type Problem = z.infer<typeof Problem>;

export type Result<T> = { ok: true; value: T } | { ok: false; problem: Problem };
