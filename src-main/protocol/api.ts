import { z } from 'zod';
import { APP_COMMANDS } from './commands/app';
import { BATCH_COMMANDS } from './commands/unattended/batches';
import { CHANGE_COMMANDS } from './commands/changes';
import { CHAT_COMMANDS } from './commands/chats';
import { CHECK_COMMANDS } from './commands/unattended/checks';
import { CODING_AGENT_COMMANDS } from './commands/coding-agents';
import { DEBUGGER_COMMANDS } from './commands/debugger';
import { FILE_COMMANDS } from './commands/files';
import { HISTORY_COMMANDS } from './commands/history';
import { HTTP_COMMANDS } from './commands/unattended/http-api';
import { MCP_COMMANDS } from './commands/mcp';
import { IMPROVE_COMMANDS } from './commands/unattended/improve';
import { MEMORY_COMMANDS } from './commands/memory';
import { MODEL_COMMANDS } from './commands/models';
import { NETWORK_COMMANDS } from './commands/network';
import { OUTSIDE_COMMANDS } from './commands/outside';
import { PRIVACY_COMMANDS } from './commands/privacy';
import { RUN_COMMANDS } from './commands/runs';
import { SEARCH_INDEX_COMMANDS } from './commands/search-index';
import { SIGN_IN_COMMANDS } from './commands/sign-ins';
import { SKILL_COMMANDS } from './commands/skills';
import { TEAM_COMMANDS } from './commands/teams';
import { TRIGGER_COMMANDS } from './commands/unattended/triggers';
import type { Delta, RunSummary } from './events/events';
import type { Problem, Result } from './problem';
import type { Shell } from './shell';

export type { SecretList, Settings } from './commands/app';
export type { ModelCheck } from './commands/models';
export type { SkillLibrary, SkillSource, SkillTrial } from './commands/skills';
export type { MissingWorkspace, TeamDocument, TeamSummary } from './commands/teams';

/** Everything that a window, the CLI or another host can ask of the engine. */
export const COMMANDS = {
  ...APP_COMMANDS,
  ...BATCH_COMMANDS,
  ...CHANGE_COMMANDS,
  ...CHAT_COMMANDS,
  ...CHECK_COMMANDS,
  ...IMPROVE_COMMANDS,
  ...CODING_AGENT_COMMANDS,
  ...DEBUGGER_COMMANDS,
  ...FILE_COMMANDS,
  ...HISTORY_COMMANDS,
  ...HTTP_COMMANDS,
  ...MCP_COMMANDS,
  ...MEMORY_COMMANDS,
  ...MODEL_COMMANDS,
  ...NETWORK_COMMANDS,
  ...OUTSIDE_COMMANDS,
  ...PRIVACY_COMMANDS,
  ...RUN_COMMANDS,
  ...SEARCH_INDEX_COMMANDS,
  ...SIGN_IN_COMMANDS,
  ...SKILL_COMMANDS,
  ...TEAM_COMMANDS,
  ...TRIGGER_COMMANDS,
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
  /** A step's command has printed more. */
  | { type: 'output'; team_path: string; run_id: string; task_id: string; step_id: string }
  /** This host undid, redid or applied changes of a run. */
  | { type: 'changes'; run_id: string }
  /** A watched team file changed. `revision` is absent if it is broken or gone. */
  | { type: 'team'; path: string; revision?: string }
  | { type: 'registry'; team_path: string }
  /** The team's listener or keys changed. */
  | { type: 'network'; team_path: string }
  /** A file in one of the open team's skill folders changed, or a secret did. */
  | { type: 'skills' }
  /** This host published a team or stopped doing so, or made or revoked an access key. */
  | { type: 'publication' }
  /** This host changed a payment or a budget. */
  | { type: 'payments' }
  /** This host renamed or pinned a chat. */
  | { type: 'chats' }
  /** A check was saved or removed, or has a new result. */
  | { type: 'checks'; team_path: string }
  /** This host switched a trigger, or one fired, or its run began or ended. */
  | { type: 'triggers' }
  /** A trigger was paused, or cannot fire or start its run. `title` names it. */
  | { type: 'trigger_fault'; team_path: string; trigger_id: string; title: string; problem: Problem }
  /** A batch moved on in this host, or one that was asked for may have in another. One that was set going names its team. */
  | { type: 'batches'; team_path?: string }
  /** The search for a better team moved on. */
  | { type: 'improve'; team_path: string }
  /** This host changed a team's memory. */
  | { type: 'memory' }
  /** This host's indexing of a folder moved on, or ended. */
  | { type: 'index' }
  /** A download moved on; a model came or went; the engine itself changed the default model. */
  | { type: 'downloads' | 'models' | 'settings' }
  | { type: 'log'; team_path: string; agent_id: string };

/** One that returns a promise has taken the notice when that settles, and is given only so many until then. */
export type NoticeListener = (notice: Notice) => unknown;

/** The API as it crosses a process edge. The engine, Electron's preload script and the WebSocket all offer it. */
export interface Transport {
  /** Never rejects. The name and input are checked. */
  invoke(name: string, input: unknown): Promise<Result<unknown>>;
  subscribe(listener: NoticeListener): () => void;
}

export interface Api extends Pick<Transport, 'subscribe'> {
  /** Rejects with a `ProblemError`. */
  call<Name extends CommandName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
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
