import { z } from 'zod';

export const VoteRules = z.object({
  question: z.string().min(1),
  options: z.array(z.string().min(1)).min(2),
  /** How many valid votes it takes for the vote to count. */
  quorum: z.int().positive(),
  deadline_seconds: z.number().positive(),
  /** `first_option`: of the tied options, the one listed first wins. */
  on_tie: z.enum(['no_decision', 'first_option']),
  /** `first_option`: a silent voter counts as a vote for it, though not towards the quorum. */
  on_silence: z.enum(['abstain', 'first_option']),
});
export type VoteRules = z.infer<typeof VoteRules>;

/** `choice` is null for a voter who was silent, refused, failed or named no option. */
export const Ballot = z.object({ agent_id: z.string(), choice: z.string().nullable(), reason: z.string() });
export type Ballot = z.infer<typeof Ballot>;

export const Tally = z.object({
  outcome: z.enum(['decided', 'tie', 'no_quorum']),
  winner: z.string().nullable(),
  counts: z.array(z.object({ option: z.string(), votes: z.number() })),
  ballots: z.array(Ballot),
});
export type Tally = z.infer<typeof Tally>;
