import type { Embedder } from '../documents/search/folder-search';
import type { Preview } from '../protocol/events/approval';
import type { Confinement } from '../protocol/events/mode';
import type { FileView, Knowledge } from '../protocol/events/seen';
import type { LogLine } from '../protocol/frames/registry';
import type { FileRef } from '../protocol/hiacp';
import type { SkillCatalog, SkillSetup } from '../protocol/team/skill';
import type { NamedDiff, PastChange, Undoing } from '../protocol/views/changes';
import type { CommandResult, Teamwork } from './api';
import type { Picture } from '../protocol/team/model';

/** The engine's record of what the call's chat has changed. */
export interface ChangeRecord {
  list(): Promise<PastChange[]>;
  diff(change?: number): Promise<NamedDiff[]>;
  undo(request: { change: number; path?: string; dry_run: boolean }): Promise<Undoing>;
}

/** How a command is tied to whoever started it. */
export interface CommandLink {
  /** Aborting ends it, with all that it started. */
  signal: AbortSignal;
  /** The process whose network it shares, in place of an empty one of its own. */
  network?: number;
  onStart?(): void;
  onOutput?(text: string): void;
}

/** A command that is ready to run in the background. */
export interface BackgroundOrder {
  command: string;
  /** Its sandbox has a network of its own. */
  isolated: boolean;
  run(link: CommandLink): Promise<CommandResult>;
}

export interface SkillCall {
  name: string;
  /** Already checked against the skill's schema. */
  arguments: Record<string, unknown>;
  agentId: string;
  /** The text of the agent's task. */
  task?: string;
  /** Absent where a skill is tried by itself. */
  step?: { run_id: string; task_id: string; step_id: string };
  setup: SkillSetup;
  /** What the agent has seen of files. Absent where a skill is tried by itself. */
  knowledge?: Knowledge;
  /** The preview under which the call runs. */
  approved?: Preview;
  /** How the run's mode narrows what its commands can write. */
  confined?: Confinement;
  /** Absent where a skill is tried by itself. */
  commands?: Omit<CommandLink, 'signal'> & { inBackground?(order: BackgroundOrder): Promise<CommandResult> };
  /** Its run has local-only text, which may get into whatever it writes. */
  holdsLocalOnly?: boolean;
  /** Tells the engine that the call has text of a file. For a local-only one it asks first, and may get a reason not to. */
  willRead?(path: string, localOnly: boolean): Promise<string | null>;
  /** Absent where a skill is tried by itself. */
  changes?: ChangeRecord;
  /** Tells the user of something that was left out. */
  warn?(text: string): Promise<void>;
  /** Whether the result goes to a model that has vision. */
  seesPictures?(): Promise<boolean>;
  /** The model by which documents are searched, if there is one. */
  embedder?(): Promise<Embedder | undefined>;
  /** Aborting ends the call and every process that it started. */
  signal: AbortSignal;
}

export interface SkillResult {
  result: unknown;
  files: FileRef[];
  seen?: FileView[];
  pictures?: Picture[];
}

/** Loads and runs skills of every kind, away from the calling process. Failures reject with a `ProblemError`. */
export interface SkillRunner {
  /**
   * The skills as they are now, on disk and on MCP servers. With `wanted`, only those: each is a skill's name, or an
   * MCP server's name for all of its tools, and one that cannot be had is among the faults. Asking again is cheap: no
   * process is started for what has not changed, and a server is asked only if its tools may have.
   */
  list(setup: SkillSetup, wanted?: string[]): Promise<SkillCatalog>;
  /** What the user must approve first, or undefined where the call needs no approval. */
  preview(call: SkillCall): Promise<Preview | undefined>;
  execute(call: SkillCall, team: Teamwork): Promise<SkillResult>;
  /** Ends every process that it started. */
  close(): Promise<void>;
}

export interface SkillRunnerOptions {
  /** The build's `out/main` folder, which holds the skill host. */
  buildFolder: string;
  log(level: LogLine['level'], text: string): void;
  /** How long a skill's file may take to load. */
  loadSeconds?: number;
}
