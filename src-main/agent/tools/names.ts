// The team tools that other code must tell apart.
export const ASK = 'send_collaboration_request';
export const CHECK = 'check_collaboration_result';
export const HANDOFF = 'handoff';
export const VOTE = 'call_vote';
