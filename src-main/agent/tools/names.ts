// The team tools that other code must tell apart.
export const ASK = 'send_collaboration_request';
export const CHECK = 'check_collaboration_result';
export const SEARCH_AGENTS = 'search_for_agents';
export const HANDOFF = 'handoff';
export const VOTE = 'call_vote';

/** Begins the id of each step that reads an attached file for the model. */
export const ATTACHED_STEP = 'attached';
