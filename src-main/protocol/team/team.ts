import { z } from 'zod';
import { Money } from '../events/money';
import { A2aAddress, OUTSIDE_MAX } from '../frames/outside';
import { MAX } from '../limits';
import { AcpProgram } from './acp';
import { Price, ProviderName, THINKING } from './model';
import { PaymentSettings } from './payments';
import { TRIGGER_MAX, Trigger } from './trigger';

export const TEAM_VERSION = 1;

export const EDGE_KINDS = ['delegate', 'handoff', 'next', 'review', 'backup'] as const;
export type EdgeKind = (typeof EDGE_KINDS)[number];

/** Ways of working together that need no edge. Each adds to the prompt, so only a lead's `memory` is on unlisted. */
export const ABILITIES = [
  'helpers',
  'broadcast',
  'notes',
  'vote',
  'ask_user',
  'other_teams',
  'plan',
  'project',
  'memory',
] as const;
export type Ability = (typeof ABILITIES)[number];

const Count = z.int().positive();
const Strings = z.record(z.string(), z.string());

// Objects are loose, so that keys which this version does not know survive a save.

export const ModelSettings = z.looseObject({
  provider: ProviderName.optional(),
  name: z.string().optional(),
  base_url: z.string().optional(),
  /** Further servers that have the same model. They share the calls with `base_url`, and stand in for it. */
  pool: z.array(z.string()).max(32).optional(),
  /** `${env:NAME}` or `${secret:NAME}`. */
  api_key: z.string().optional(),
  price: Price.optional(),
  tool_mode: z.enum(['auto', 'native', 'constrained']).optional(),
  thinking: z.enum(THINKING).optional(),
  concurrency: Count.max(256).optional(),
  temperature: z.number().min(0).max(2).optional(),
  seed: z.int().optional(),
  context_tokens: Count.optional(),
  max_reply_tokens: Count.optional(),
  /** How long a call may go without writing anything. */
  max_silent_seconds: z.number().positive().max(86_400).optional(),
  /** The model that ranks agents by meaning. Without one, search matches words. */
  embedding: z.string().optional(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

/** A text that is one reference to a secret, and nothing else. */
export const SECRET_REFERENCE = /^\s*\$\{(env|secret):[^{}\s]+\}\s*$/;

/** Room for an hour of real work. Loops are for the guards to catch, long before these. */
export const DEFAULT_LIMITS = {
  max_depth: 5,
  max_rounds: 500,
  max_messages: 5000,
  /** Each round sends its whole prompt again, and cached tokens count too. */
  max_tokens: 100_000_000,
  max_seconds: 7200,
  max_skill_seconds: 300,
  max_helpers: 16,
  max_helper_depth: 1,
};
export type Limits = typeof DEFAULT_LIMITS & { max_cost?: number };

const LimitSettings = z.looseObject({
  max_depth: Count.max(100).optional(),
  max_rounds: Count.optional(),
  max_messages: Count.optional(),
  max_tokens: Count.optional(),
  max_seconds: z.number().positive().optional(),
  /** Dollars of model use. */
  max_cost: z.number().positive().optional(),
  /** A timer cannot wait for longer than about 24 days. */
  max_skill_seconds: z.number().positive().max(2_000_000).optional(),
  max_helpers: Count.max(MAX.agents).optional(),
  max_helper_depth: Count.max(10).optional(),
});

const Position = z.object({ x: z.number(), y: z.number() });

export const Agent = z.looseObject({
  id: z.string().min(1).max(100),
  name: z.string().optional(),
  description: z.string().optional(),
  instructions: z.string().optional(),
  model: ModelSettings.optional(),
  skills: z.array(z.string()).optional(),
  /** Settings by skill name. A text value may hold `${env:NAME}` or `${secret:NAME}`. */
  skill_settings: z
    .record(z.string(), z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])))
    .optional(),
  /** Another team's file, relative to this one. That team serves this agent's tasks. */
  team: z.string().min(1).optional(),
  /** Somebody else starts it, in a terminal or on another machine. It brings its own model and skills. */
  remote: z.boolean().optional(),
  /** An agent of another team, as `ID@TEAM` or a public agent's id. That agent serves this one's tasks. */
  stands_for: z.string().min(1).max(5000).optional(),
  /** An A2A agent that serves this one's tasks. */
  a2a: A2aAddress.optional(),
  /** An outside coding agent that serves this one's tasks. */
  acp: AcpProgram.optional(),
  /** A skill that serves this agent's tasks in place of a model. */
  coordinator: z.string().optional(),
  /** Its skills' results are its answer, with no model call to put them into words. */
  relay: z.boolean().optional(),
  /**
   * A command that must exit 0 before its task counts as done. `run_test` stands for the workspace's tests, and
   * `project_tests` for the same, if there are any and the task has changed a file.
   */
  verify: z.string().optional(),
  /** A JSON Schema. Its final reply is JSON that fits it. */
  output: z.record(z.string(), z.unknown()).optional(),
  reach: z.enum(['edges', 'registry']).optional(),
  abilities: z.array(z.enum(ABILITIES)).optional(),
  /** Topics whose broadcasts this agent receives. */
  subscribes: z.array(z.string()).optional(),
  replicas: Count.max(MAX.replicas).optional(),
  /** Agents of other teams may ask it by its id alone, and it is served where its team is published. */
  public: z.boolean().optional(),
  /** For each task that it completes for a caller outside its team. */
  price: Money.optional(),
  payment_address: z.string().optional(),
  position: Position.optional(),
  color: z.string().optional(),
  icon: z.string().optional(),
});
export type Agent = z.infer<typeof Agent>;

export const DEFAULT_REVISIONS = 2;

export const OTHERWISE = 'otherwise';
/** For `for_each`: the result is itself the list. */
export const WHOLE_RESULT = '.';

const Scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
/** Fields, each with the value that it must have, or a list of those that will do. */
export const When = z.union(
  [z.literal(OTHERWISE), z.record(z.string(), z.union([Scalar, z.array(Scalar).max(1000)]))],
  'Give fields and their values, as { label: billing }, or the word otherwise',
);
export type When = z.infer<typeof When>;

export const Edge = z.looseObject({
  from: z.string(),
  to: z.string(),
  kind: z.enum(EDGE_KINDS).default('delegate'),
  /** For `delegate`: `from` must ask `to` before it answers. */
  required: z.boolean().optional(),
  /**
   * For `delegate`: `to` is also shown `from`'s own task, and the answers that `from` has got so far. For `next`: the
   * results of every stage before it.
   */
  share_context: z.boolean().optional(),
  /** For `next`: `to` waits for the sender, and does not get its result. */
  order_only: z.boolean().optional(),
  /** For `next`: it is taken only by such a result. `otherwise` takes one that no other `when` of the sender does. */
  when: When.optional(),
  /** For `next`: a list in the sender's output. `to` gets each item, and its results go on as a list. */
  for_each: z.string().min(1).optional(),
  /** For `review`: how often `to` may send the result back. */
  max_revisions: z.int().min(0).max(20).optional(),
});
export type Edge = z.infer<typeof Edge>;

/** A remark on the canvas, for people. No agent sees it. */
export const StickyNote = z.looseObject({ text: z.string().default(''), position: Position });
export type StickyNote = z.infer<typeof StickyNote>;

/** For a server that does not let a client register by itself. */
export const OAuthSettings = z.looseObject({
  client_id: z.string().optional(),
  /** `${env:NAME}` or `${secret:NAME}`. */
  client_secret: z.string().optional(),
  scope: z.string().optional(),
  /** Of the address that the browser comes back to, `http://127.0.0.1:PORT/callback`. */
  port: Count.max(65_535).optional(),
});
export type OAuthSettings = z.infer<typeof OAuthSettings>;

export const McpServer = z.union([
  z.looseObject({
    command: z.string().min(1),
    args: z.array(z.string()).optional(),
    env: Strings.optional(),
    /** Relative to the team's file. */
    cwd: z.string().optional(),
  }),
  z.looseObject({ url: z.string().min(1), headers: Strings.optional(), oauth: OAuthSettings.optional() }),
]);
export type McpServer = z.infer<typeof McpServer>;

/** A value that is asked for when a run starts. `topic:` alone declares one, and reads as null. */
const TeamInput = z
  .looseObject({ description: z.string().optional(), default: z.string().optional() })
  .nullable();

/** A team as it is stored. One that is still being drawn may have no agents, or a `lead` that names none. */
export const Team = z.looseObject({
  version: z.literal(TEAM_VERSION),
  name: z.string().min(1),
  lead: z.string(),
  /** A request to try, which an empty chat offers. */
  sample: z.string().optional(),
  workspace: z.string().optional(),
  /** Globs of the secret files in the workspace that skills and commands may see. */
  allow_secret_files: z.array(z.string().max(1000)).max(200).optional(),
  /** Globs in the workspace whose text may reach no model, agent or service off this machine. */
  local_only: z.array(z.string().max(1000)).max(1000).optional(),
  inputs: z.record(z.string(), TeamInput).optional(),
  model: ModelSettings.optional(),
  limits: LimitSettings.optional(),
  /** The most that one run may pay or come to owe. Without it, no agent that has a price is asked. */
  spending_limit: Money.optional(),
  payments: PaymentSettings.optional(),
  /** Teams that others have published, by the names under which their public agents are asked. */
  partners: z
    .record(z.string(), A2aAddress)
    .refine(
      (all) => Object.keys(all).length <= OUTSIDE_MAX.partners,
      `At most ${OUTSIDE_MAX.partners} partners.`,
    )
    .optional(),
  mcp_servers: z.record(z.string(), McpServer).optional(),
  triggers: z.array(Trigger).max(TRIGGER_MAX.triggers).optional(),
  agents: z.array(Agent).max(MAX.agents),
  edges: z.array(Edge).max(MAX.edges).default([]),
  sticky_notes: z.array(StickyNote).max(MAX.stickyNotes).optional(),
});
export type Team = z.infer<typeof Team>;

export interface TeamIssue {
  /** `broken`: the file is refused. `blocking`: the team can be edited, but not run. `warning`: it runs. */
  severity: 'broken' | 'blocking' | 'warning';
  message: string;
  /** Where it is in the team document, such as `['edges', 2, 'to']`. */
  path: (string | number)[];
  agent_id?: string;
  /** Set where the window can offer a mend. */
  code?: 'no_lead' | 'unreachable' | 'no_voters' | 'cycle' | 'unknown_key' | 'not_routed' | 'bad_route';
  /** The agents on a cycle, with the first again at the end. */
  cycle?: string[];
  /** Set where the team was read from a file. */
  line?: number;
}
