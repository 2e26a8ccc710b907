import { z } from 'zod';
import { Decision, type Grant, type OpenApproval } from './approval';
import { Check, type CheckEntry, type Trial } from './checks';
import type { Comparison } from './comparison';
import { Breakpoints, Intervention } from './debug';
import { type Described, Sentence, type Sketch, type TeamChange } from './describe';
import { type Finding, PARTS } from './doctor';
import type { ChatSummary, Delta, RunEvent, RunSummary } from './events';
import { EXPORT_FORMATS, type ImportPreview, ImportSource, type TeamVersion } from './exchange';
import { type FeedEntry, FeedScope, type Spoken } from './feed';
import type { ForkPreview } from './fork';
import type { FileRef } from './hiacp';
import { MAX } from './limits';
import type { McpLaunch } from './mcp-setup';
import type { InstalledModel } from './model';
import { type Download, type EmbeddedRuntime, LocalProvider, type ModelOffers } from './model-setup';
import type { Invited, NetworkStatus } from './network';
import type { Debt } from './money';
import {
  A2aAddress,
  Arrived,
  type CardSummary,
  type DirectoryEntry,
  Listen,
  type Publication,
} from './outside';
import { type Problem, ProblemError, type Result } from './problem';
import { type LogLine, type RegistryEntry, SearchQuery, type SearchResult } from './registry';
import type { Shell } from './shell';
import type { SkillCatalog } from './skill';
import { type Deletion, type RepairReport, RunChoice, type StorageInfo } from './storage';
import { Agent, Edge, ModelSettings, Team, isSecretReference } from './team';
import type { TeamIssue } from './team-check';
import { TRACE_FORMATS } from './trace-format';
import {
  DetailQuery,
  type Diagnosis,
  type Excerpt,
  ExcerptQuery,
  type Hits,
  type RowDetail,
  type RowWindow,
  RowsQuery,
  SearchTextQuery,
} from './trace';
import type { WaitingRun } from './waits';
import { Host, Port } from './wire';

export const Settings = z.object({
  /** Applies where a team names no model. With no `name`, the server's first local chat model is used. */
  // Each run stores these settings, so a key in plain text would end up in the journal.
  default_model: ModelSettings.refine(
    ({ api_key }) => !api_key || isSecretReference(api_key),
    'api_key must be ${env:NAME} or ${secret:NAME}, not the key itself.',
  ),
  theme: z.enum(['system', 'light', 'dark']),
  /** What the window had open. */
  last_team: z.string().nullable(),
  last_chat: z.string().nullable(),
  /** The window's breakpoints, by team file. Only a run that is given them stops at them. */
  breakpoints: z.record(z.string(), Breakpoints).optional(),
  /** The user's library of agents. */
  own_agents: z.array(Agent).max(MAX.agents, `The library may have at most ${MAX.agents} agents.`).optional(),
});
export type Settings = z.infer<typeof Settings>;

export interface TeamSummary {
  path: string;
  name: string;
  agent_count: number;
  /** The names of the teams that would lose a node if this one were removed. */
  needed_by?: string[];
  /** Why the file cannot be opened. */
  problem?: Problem;
}

export interface TeamDocument {
  path: string;
  team: Team;
  /** Names the file's content. A save must give the revision that it was made from. */
  revision: string;
  text: string;
  issues: TeamIssue[];
  /** A team from elsewhere can be read and edited, but starts nothing until the user trusts it. */
  trusted: boolean;
  /** The absolute path of the folder that its file skills may touch. */
  workspace: string;
}

export interface ModelCheck {
  /** The model that agents without one of their own will use, if there is one. */
  model: string | null;
  problems: (Problem & { agent_ids: string[] })[];
}

export interface SkillLibrary extends SkillCatalog {
  /** Where new skills go. Every team can use those. */
  folder: string;
  /** What confines commands on this machine, if anything. */
  sandbox: 'bubblewrap' | 'seatbelt' | null;
}

export interface SkillSource {
  path: string;
  text: string;
  revision: string;
}

export interface SkillTrial {
  outcome: Result<{ result: unknown; files: FileRef[] }>;
  log: LogLine[];
  milliseconds: number;
}

export interface SecretList {
  /** Why secrets cannot be stored here, if they cannot. */
  problem?: Problem;
  /** Values never leave the engine. */
  names: string[];
}

/** A command's input is checked against its schema. `Output` is a type alone, since the engine is trusted. */
function command<Shape extends z.ZodRawShape>(shape: Shape) {
  return <Output = null>() => ({ input: z.object(shape) }) as { input: z.ZodObject<Shape>; output: Output };
}

const path = z.string().min(1);
const team_path = path;
const run_id = z.string().min(1);
const modelName = z.string().trim().min(1).max(4096);
const checkId = z.string().min(1);
/** Any name by which the caller can `cancel` a long command. */
const ticket = z.string().max(100).optional();
const ollamaAddress = z.string().optional();
const secretName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,127}$/, "A secret's name has letters, digits and _, and begins with no digit.");
const text = z
  .string()
  .max(MAX.promptChars, `A message may have at most ${MAX.promptChars} characters.`)
  .regex(/\S/, 'The message is empty.');

/** Everything that a window, the CLI or another host can ask of the engine. */
export const COMMANDS = {
  'app.info': command({})<{ version: string; home: string }>(),
  'settings.get': command({})<Settings>(),
  'settings.set': command(Settings.partial().shape)<Settings>(),

  'team.list': command({})<TeamSummary[]>(),
  /** Makes a team in the data folder, empty unless `team` is given. */
  'team.create': command({ name: z.string().trim().min(1).max(200), team: Team.optional() })<TeamDocument>(),
  /** Reads a team file where it lies, and lists it from then on. `trust` records the user's trust in it. */
  'team.open': command({ path, trust: z.boolean().optional() })<TeamDocument>(),
  /** Stores `team` as a new one, with the skills, checks and trust of the team at `path`. */
  'team.copy': command({ path, team: Team })<TeamDocument>(),
  /** Copies the text of a team file into the data folder, untrusted: a browser cannot give a file's path. */
  'team.import': command({ file_name: path, text: z.string() })<TeamDocument>(),
  /** Fails with `conflict` if the file changed since `revision`, and never writes over a broken file. */
  'team.save': command({ path, team: Team, revision: z.string() })<TeamDocument>(),
  /** Takes a team off the list, and interrupts its runs here. A file in the data folder moves to its `trash` folder; any other stays. */
  'team.remove': command({ path })(),
  /** Keeps this team's agents running, in step with its file, and lets other teams' idle agents stop. */
  'team.activate': command({ path })(),

  /** The teams in files from CrewAI, AutoGen Studio, Hermes or Muster. Nothing is stored, and nothing is run. */
  'exchange.preview': command({ source: ImportSource })<ImportPreview[]>(),
  /** Stores one of those in the data folder, untrusted. */
  'exchange.import': command({ source: ImportSource, index: z.int().nonnegative() })<TeamDocument>(),
  /** `files` lists what an archive holds, and `notes` what the export lacks. */
  'exchange.export': command({ path, format: z.enum(EXPORT_FORMATS) })<{
    file_name: string;
    base64: string;
    files: string[];
    notes: string[];
  }>(),
  'exchange.schema': command({})<string>(),

  /** A team file's text, even if it is broken. */
  'source.read': command({ path })<{ text: string; revision: string }>(),
  /** Refuses text that is no team, as `file:line: cause`. Without `revision`, it replaces whatever is there. */
  'source.save': command({ path, text: z.string(), revision: z.string().optional() })<TeamDocument>(),
  /** Asks for a `team` notice whenever the file changes. */
  'source.watch': command({ path })(),
  /** Newest first. */
  'version.list': command({ path })<TeamVersion[]>(),
  'version.read': command({ path, id: z.string() })<string>(),
  /** Without `id`, the newest that can be opened. What it replaces becomes a version too. */
  'version.restore': command({ path, id: z.string().optional() })<TeamDocument>(),

  /** The team that answers from `folder` with no model, by default from Muster's docs. It is made at first use. */
  'starter.open': command({ folder: z.string().trim().min(1, 'Name a folder.').optional() })<TeamDocument>(),

  /** For the embedded provider, the answer's `base_url` is the folder of its models. */
  'models.list': command(ModelSettings.pick({ provider: true, base_url: true, api_key: true }).shape)<{
    base_url: string;
    models: InstalledModel[];
  }>(),
  /** Also reports missing secrets. `trust` checks a team that is not trusted, without recording any trust. */
  'models.check': command({ team_path, trust: z.boolean().optional() })<ModelCheck>(),
  /** Loads the embedded provider, but no model. Fails with `provider_unavailable`, and says why. */
  'models.runtime': command({})<EmbeddedRuntime>(),
  /** With no `provider`: the app's own if it is one of the two, or else Ollama if it runs, or else `embedded`. */
  'models.offers': command({ provider: LocalProvider.optional(), base_url: ollamaAddress })<ModelOffers>(),
  /** Answers once the model is there, with the name that it goes by. `use` then does as `models.use` does. */
  'models.download': command({
    provider: LocalProvider,
    name: modelName,
    base_url: ollamaAddress,
    use: z.boolean().optional(),
  })<{ name: string }>(),
  /** Those under way in this host, and those that failed. */
  'models.downloads': command({})<Download[]>(),
  /** What has arrived is kept for the next try. */
  'models.cancel': command({ provider: LocalProvider, name: modelName })(),
  /** Checks a model, and makes it the app's default: for chat, or for embeddings if that is its kind. */
  'models.use': command({ provider: LocalProvider.optional(), name: modelName })<Settings>(),
  /** Deletes a model that Muster downloaded for the embedded provider, or what has arrived of it. */
  'models.remove': command({ name: modelName })(),

  /** Newest first. */
  'chat.list': command({ team_path })<ChatSummary[]>(),
  /** Copies a file into the workspace's `attachments` folder. `text` is given for a short text. */
  'chat.attach': command({
    team_path,
    name: z.string().min(1).max(255),
    source: z.union([z.object({ path }), z.object({ base64: z.string() })]),
  })<{ path: string; text?: string }>(),
  /** The values that the chat's last run had for its team's inputs. */
  'chat.inputs': command({ chat_id: z.string() })<Record<string, string>>(),
  /** Newest first. */
  'run.list': command({ chat_id: z.string().optional(), limit: z.int().positive().optional() })<
    RunSummary[]
  >(),
  /** The runs of all teams that need something from a person, oldest first. */
  'run.waiting': command({ except_chat: z.string().optional() })<WaitingRun[]>(),
  'run.get': command({ run_id })<RunSummary>(),
  /** The events after sequence number `after`, a page at a time: ask again until none comes. */
  'run.events': command({ run_id, after: z.int().nonnegative() })<RunEvent[]>(),
  /** What the run's open model calls have written so far, for a window that has just loaded. */
  'run.streams': command({ run_id })<Delta[]>(),
  /** Starts a new chat unless `chat_id` is given. `to` is an id or name, by default the lead. */
  'run.start': command({
    team_path,
    prompt: text,
    chat_id: z.string().optional(),
    to: z.string().optional(),
    /** Values for the team's inputs. Those of the chat's last run, and then the defaults, fill the gaps. */
    inputs: z.record(z.string(), z.string().max(MAX.promptChars)).optional(),
    /** Skills that need no approval while this host owns the run. `*` is all of them. */
    allow: z.array(z.string()).optional(),
    breakpoints: Breakpoints.optional(),
    mcp_client: z.string().optional(),
    /** Set by the A2A listener. */
    arrival: Arrived.optional(),
  })<RunSummary>(),
  'run.stop': command({ run_id })(),
  /** Lets go of a run that this host owns, if it can do nothing more without a person. Says whether it did. */
  'run.pause': command({ run_id })<boolean>(),
  /** Takes over a paused or interrupted run. It keeps its breakpoints unless others are given. */
  'run.resume': command({
    run_id,
    allow: z.array(z.string()).optional(),
    breakpoints: Breakpoints.optional(),
  })<RunSummary>(),
  /** Adds a message in mid-run, which the agent reads before its next model call. */
  'run.interject': command({ run_id, text, to: z.string().optional() })(),
  /** Answers an agent's question. A paused or interrupted run records the answer, and stays as it is. */
  'run.answer': command({ run_id, request_id: z.string(), text })(),

  /** Replaces the run's breakpoints. As for `run.answer`, a run without an owner records these commands, and waits. */
  'debug.breakpoints': command({ run_id, breakpoints: Breakpoints })(),
  /** Holds every message, and lets no model call or skill begin. */
  'debug.pause': command({ run_id })(),
  /** Decides about one held message. */
  'debug.release': command({ run_id, message_id: z.string(), intervention: Intervention })(),
  /** Releases one held message, by default the oldest, and holds the next. */
  'debug.step': command({
    run_id,
    message_id: z.string().optional(),
    intervention: Intervention.optional(),
  })(),
  /** Releases the held messages, but none that came to a breakpoint after event `seen`, and runs on. */
  'debug.continue': command({
    run_id,
    seen: z.int().optional(),
    /** For the held messages that are not to go on unchanged. */
    decisions: z.array(z.object({ message_id: z.string(), intervention: Intervention })).optional(),
  })(),

  /** Starts a new run, in a new chat, from event `seq`: a message is sent again, and a step is made again. */
  'run.fork': command({
    run_id,
    seq: z.int().positive(),
    /** What to do with the message at `seq`. */
    intervention: Intervention.optional(),
    /** Takes the instructions, models and limits that the team's file has now. */
    current_team: z.boolean().optional(),
    allow: z.array(z.string()).optional(),
    breakpoints: Breakpoints.optional(),
  })<RunSummary>(),
  'run.fork_preview': command({ run_id, seq: z.int().positive() })<ForkPreview>(),
  'run.compare': command({ a: run_id, b: run_id })<Comparison>(),
  /** The turns that a fork's chat remembers from the chat that it branched off, oldest first. */
  'chat.inherited': command({ chat_id: z.string() })<RunSummary[]>(),

  /** These five are answered off the main thread. */
  'trace.rows': command(RowsQuery.shape)<RowWindow>(),
  'trace.excerpt': command(ExcerptQuery.shape)<Excerpt>(),
  'trace.detail': command(DetailQuery.shape)<RowDetail>(),
  'trace.diagnose': command({ run_id })<Diagnosis>(),
  'trace.search': command(SearchTextQuery.shape)<Hits>(),

  /** Deletes all of the chosen runs, or none if one is going on. Answers once their space is back on the disk. */
  'run.delete': command({ which: RunChoice })<Deletion>(),
  'storage.info': command({})<StorageInfo>(),
  /** Checks the journal, and rebuilds a damaged one. This host's runs are interrupted, and its open team is let go. */
  'journal.repair': command({})<RepairReport>(),
  /** A run as it stands now. `content` is for OTLP. `trace-file.ts` has the client's side of these five. */
  'export.begin': command({ run_id, format: z.enum(TRACE_FORMATS), content: z.boolean().optional() })<{
    job_id: string;
    file_name: string;
  }>(),
  /** Null after the last piece. */
  'export.next': command({ job_id: z.string() })<string | null>(),
  'import.begin': command({})<{ job_id: string }>(),
  'import.add': command({ job_id: z.string(), text: z.string().max(MAX.tracePieceChars) })(),
  /** Stores the run under a new id, with an untrusted copy of its team. */
  'import.end': command({ job_id: z.string() })<RunSummary>(),

  'approval.list': command({})<OpenApproval[]>(),
  /** As for `run.answer`, a run without an owner needs `run.resume` afterwards. */
  'approval.respond': command({
    approval_id: z.string(),
    decision: Decision,
    supplied: z.string().optional(),
  })(),
  'grant.list': command({})<Grant[]>(),
  'grant.revoke': command({ grant_id: z.int() })(),

  /**
   * Every skill that the team can use, or with `wanted` only those. An untrusted team's own skills and MCP servers
   * are left out; `trust` lists them for this once.
   */
  'skill.list': command({
    team_path,
    wanted: z.array(z.string()).optional(),
    /** Leaves out MCP servers, which can take minutes to start. */
    without_servers: z.boolean().optional(),
    trust: z.boolean().optional(),
  })<SkillLibrary>(),
  /** Makes a working skill from a template, in the library's folder. */
  'skill.create': command({
    kind: z.enum(['typescript', 'python', 'skill_md']),
    name: z.string(),
  })<SkillSource>(),
  /** `path` lies in the library's folder, or in the team's. */
  'skill.read': command({ team_path, path })<SkillSource>(),
  /** Fails with `conflict` if the file changed since `revision`. */
  'skill.save': command({
    team_path,
    path,
    text: z.string().max(MAX.skillFileBytes),
    revision: z.string(),
  })<SkillSource>(),
  /** Moves the file to the data folder's `trash`. */
  'skill.remove': command({ team_path, path })(),
  /**
   * Runs a skill alone, with `agent_id`'s settings and model if one is given. Asking for it is the approval.
   * A new try ends the one before.
   */
  'skill.try': command({
    team_path,
    name: z.string(),
    arguments: z.unknown(),
    agent_id: z.string().optional(),
  })<SkillTrial>(),
  'skill.stop': command({})(),
  /** A file that one of the run's steps made or that a message carried, as it is in the workspace now. */
  'attachment.read': command({ run_id, path })<FileRef & { base64: string }>(),
  /** Those of a run's files that are still in the workspace, each with its whole path. */
  'attachment.list': command({ run_id })<(FileRef & { real: string })[]>(),

  /** The trusted teams. The other feed commands take their paths as they are given here. */
  'feed.teams': command({})<TeamSummary[]>(),
  /** The latest cursor. */
  'feed.head': command({})<number>(),
  /** Oldest first. A page of long texts holds fewer than `limit`. */
  'feed.read': command({ ...FeedScope.shape, after: z.number(), limit: z.int().positive() })<FeedEntry[]>(),
  /** A chat's latest messages, oldest first. */
  'feed.messages': command({ team_path, chat_id: z.string(), limit: z.int().positive() })<{
    total: number;
    messages: FeedEntry<Spoken>[];
  }>(),
  /** Oldest first. */
  'feed.unended': command(FeedScope.shape)<RunSummary[]>(),
  /** With `team_path`, a server for that team alone. */
  'mcp.launch': command({ team_path: path.optional() })<McpLaunch>(),
  /** What the HTTP server asks of its clients. It is made at first use; after `renew`, the old one is refused. */
  'mcp.token': command({ renew: z.boolean().optional() })<string>(),

  /** Tests one part of the installation, with the team's models and skills if one is named. `trust` is for this once. */
  'doctor.check': command({ part: z.enum(PARTS), team_path: path.optional(), trust: z.boolean().optional() })<
    Finding[]
  >(),

  /** Asks the app's default model, or `model` of its server. Nothing is saved: `teamFromSketch` makes the team. */
  'describe.team': command({ sentence: Sentence, model: modelName.optional(), ticket })<Described<Sketch>>(),
  /** Asks the team's model, or the app's if the team is not trusted. `applyChange` makes the change. */
  'describe.change': command({ team_path, sentence: Sentence, model: modelName.optional(), ticket })<
    Described<TeamChange>
  >(),

  /** The team that a node stands for. `team` is relative to `team_path`, or whole. `problem` is why it cannot run there. */
  'subteam.read': command({ team_path, team: path })<{
    reference: string;
    document: TeamDocument;
    problem?: Problem;
  }>(),

  /** The agents of the user's trusted teams. With `team_path`: of the other teams, and the public ones of its partners. */
  'directory.list': command({ team_path: path.optional() })<{
    agents: DirectoryEntry[];
    problems: Problem[];
  }>(),
  /** The agent that `ID@TEAM`, or a public id, means to this team. `trust` is for this once. */
  'directory.find': command({
    team_path,
    address: z.string().min(1),
    trust: z.boolean().optional(),
  })<DirectoryEntry>(),
  'a2a.card': command(A2aAddress.shape)<CardSummary>(),
  'a2a.status': command({ team_path })<Publication>(),
  /** Serves the team over A2A until this host closes. With `keep`, the app does so again at each start. */
  'a2a.publish': command({
    team_path,
    ...Listen.shape,
    allow: z.array(z.string()).optional(),
    keep: z.boolean().optional(),
  })<Publication>(),
  'a2a.unpublish': command({ team_path })<Publication>(),
  /** Publishes the teams that were kept. */
  'a2a.restore': command({})(),
  /** The key is given this once, and is not stored. */
  'a2a.add_key': command({ team_path, name: z.string().trim().min(1, 'Say whom the key is for.').max(100) })<{
    key_id: string;
    key: string;
  }>(),
  'a2a.revoke_key': command({ team_path, key_id: z.string() })<Publication>(),
  /** What one run owes, or all of them. Newest first. */
  'ledger.list': command({ run_id: run_id.optional() })<Debt[]>(),

  'check.list': command({ team_path })<CheckEntry[]>(),
  /** A check that this completed run passes. Nothing is saved. */
  'check.draft': command({ run_id })<Check>(),
  /** Saves a check beside the run's team, with the run as its recording. `unmet` is where that run fails it. */
  'check.create': command({ run_id, check: Check })<{ path: string; unmet: string[] }>(),
  'check.change': command({ team_path, id: checkId, check: Check })(),
  /** Makes a completed run the check's recording. */
  'check.record': command({ team_path, id: checkId, run_id })(),
  /** Moves its files to the data folder's `trash`. */
  'check.remove': command({ team_path, id: checkId })(),
  /** Answers once the run has ended. With `model`, every agent uses that model of the team's server. */
  'check.run': command({
    team_path,
    id: checkId,
    offline: z.boolean().optional(),
    model: modelName.optional(),
    allow: z.array(z.string()).optional(),
    ticket,
  })<Trial>(),
  /** The command that was given this ticket fails with `cancelled`. */
  cancel: command({ ticket: z.string() })(),

  'secret.list': command({})<SecretList>(),
  'secret.set': command({ name: secretName, value: z.string().trim().min(1).max(20_000) })(),
  'secret.remove': command({ name: secretName })(),

  /** This machine's addresses, for an invitation. */
  'network.addresses': command({})<string[]>(),
  /** Null for a team that has never had an agent from elsewhere. */
  'network.status': command({ team_path })<NetworkStatus | null>(),
  /** The registries that have run on this data folder. */
  'network.registries': command({})<NetworkStatus[]>(),
  /** Hosts a registry until this engine closes. Its team is kept in the data folder, and grows as agents join. */
  'network.host': command({
    host: Host,
    port: Port,
    lead: Agent.shape.id.optional(),
    edges: z.array(Edge).optional(),
    limits: Team.shape.limits,
  })<{ team_path: string }>(),
  /** Adds the agent to the team's file if it is new, marks it `remote`, and revokes any key that it had. */
  'network.invite': command({
    team_path,
    agent_id: z.string().trim().min(1, 'Name the agent.').max(100),
    name: z.string().max(200).optional(),
    /** How the other machine reaches this one. */
    address: Host.optional(),
    port: Port.optional(),
    hours: z.number().positive().max(720).default(24),
  })<Invited>(),
  'network.revoke': command({ team_path, agent_id: z.string() })(),

  'registry.list': command({ team_path })<RegistryEntry[]>(),
  'registry.search': command({ team_path, ...SearchQuery.shape })<SearchResult>(),
  'agent.log': command({ team_path, agent_id: z.string() })<LogLine[]>(),
};

export type CommandName = keyof typeof COMMANDS;
export type Input<Name extends CommandName> = z.input<(typeof COMMANDS)[Name]['input']>;
export type ParsedInput<Name extends CommandName> = z.output<(typeof COMMANDS)[Name]['input']>;
export type Output<Name extends CommandName> = (typeof COMMANDS)[Name]['output'];

/** Notices say what changed. All but `deltas` can be missed, because a view catches up by asking. */
export type Notice =
  /** A run started, grew or changed its status, in this host or another. Read on from the last `seq` seen. */
  | { type: 'run'; run: RunSummary }
  | { type: 'run_deleted'; run_id: string }
  | { type: 'deltas'; deltas: Delta[] }
  /** A watched team file changed. `revision` is absent if it is broken or gone. */
  | { type: 'team'; path: string; revision?: string }
  | { type: 'registry'; team_path: string }
  /** The team's listener or keys changed. */
  | { type: 'network'; team_path: string }
  /** A file in one of the open team's skill folders changed, or a secret did. */
  | { type: 'skills' }
  /** This host published a team or stopped doing so, or made or revoked an access key. */
  | { type: 'publication' }
  /** This host saved or removed a check. */
  | { type: 'checks' }
  /** A download moved on; a model came or went; the engine itself changed the default model. */
  | { type: 'downloads' | 'models' | 'settings' }
  | { type: 'log'; team_path: string; agent_id: string };

/** The API as it crosses a process edge. The engine, Electron's preload script and the WebSocket all offer it. */
export interface Transport {
  /** Never rejects. The name and input are checked. */
  invoke(name: string, input: unknown): Promise<Result<unknown>>;
  subscribe(listener: (notice: Notice) => void): () => void;
}

export interface Api extends Pick<Transport, 'subscribe'> {
  /** Rejects with a `ProblemError`. */
  call<Name extends CommandName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
}

export function apiOver(transport: Transport): Api {
  return {
    async call(name, input) {
      const result = await transport.invoke(name, input);
      if (!result.ok) throw new ProblemError(result.problem);
      return result.value as never;
    },
    subscribe: (listener) => transport.subscribe(listener),
  };
}

/** On the WebSocket, a client sends `SocketRequest`s and receives `SocketMessage`s. */
export const SocketRequest = z.object({ id: z.int(), name: z.string(), input: z.unknown() });
export type SocketRequest = z.infer<typeof SocketRequest>;
export type SocketMessage = { id: number; result: Result<unknown> } | { notice: Notice };

/** What the preload script puts at `window.muster`. */
export interface DesktopBridge extends Transport, Shell {
  /** The path of a `File` that the user chose or dropped. */
  pathOf(file: File): string;
  /** Shows the system's dialog. Null if the user cancels. */
  chooseFolder(): Promise<string | null>;
  /** The window waits for this before it closes, so that the last edit is saved. */
  onClosing(flush: () => Promise<void>): void;
}
