// The public skill API, imported by skills as `muster/skill`. It imports nothing, so that this one file is also
// the types that users write against. Later versions add to it and never take away.

/** `read` changes nothing. `idempotent` changes things, but twice is the same as once. `write` is all else. */
export type Effect = 'read' | 'idempotent' | 'write';

export interface Skill<Parameters = Record<string, unknown>> {
  /** Letters, digits, `_`, `-` and `.`; at most 64. */
  name: string;
  /** Tells a model when to use it. */
  description: string;
  /** A JSON Schema of type `object`. Arguments are checked against it before `execute` is called. */
  parameters: Record<string, unknown>;
  /** Any but `read` needs the user's approval. After a crash, a `write` is never run again unasked. */
  effect: Effect;
  /** The host that it sends its arguments to. Once the chat holds private text, a call then needs approval. */
  sendsTo?: string;
  settings?: Record<string, Setting>;
  /** What the user is shown for approval, by default the arguments. It must change nothing. */
  preview?(parameters: Parameters, context: LocalContext): Preview | Promise<Preview>;
  /** Returns text, any JSON value or a `FileRef`. What it throws is shown to the model. */
  execute(parameters: Parameters, context: Context): unknown;
}

/** Gives a skill its types. */
export function defineSkill<Parameters>(skill: Skill<Parameters>): Skill<Parameters> {
  return skill;
}

/** A value that the user sets for each agent. */
export interface Setting {
  description: string;
  type: 'string' | 'number' | 'boolean';
  default?: string | number | boolean;
  options?: string[];
  secret?: boolean;
}

export interface Preview {
  /** A verb phrase, such as "Write report.md". */
  title: string;
  format: 'command' | 'diff' | 'json';
  body: string;
  /** What "allow always" covers, in words. Later calls with the same scope are allowed without asking. */
  scope: string;
  /** What protects the user, or that nothing does. */
  note?: string;
  /** The note is a warning. */
  unprotected?: boolean;
}

/** A file in the workspace. */
export interface FileRef {
  path: string;
  media_type: string;
  size: number;
}

export interface TextFile {
  /** As the workspace spells it, which may differ from the name given in its letter case or Unicode form. */
  path: string;
  /** With `\n` for every line end, and without a byte order mark. */
  text: string;
  encoding: string;
  /** For the user, where another code page fits about as well and gives other letters. */
  doubt?: string;
  /** It changes whenever the file's bytes do. */
  version: string;
}

/** How much of a file a result shows: a stretch of its text, some of its lines, or its text in another form. */
export type Shown = { from: number; to: number; length: number } | 'part' | 'converted';

export interface ReadOptions {
  /** A larger file is refused. At most 50, which is the default. */
  maxMib?: number;
}

export interface SearchOptions {
  /** Only this folder or file. */
  path?: string;
  /** The most lines to give: 50 by default, and at most 1,000. */
  most?: number;
  /** Also search the files that `.gitignore` names. */
  ignored?: boolean;
}

export interface Found {
  /** In the order of their paths, ignored files last. Of a long line, `text` is the part around the match. */
  matches: { path: string; line: number; text: string }[];
  more: boolean;
  /** Files that were left out. One is never named because it matches. */
  withheld: string[];
}

export interface FoundPassage {
  path: string;
  /** Its page, slide or sheet, or else its heading, or else its line. It may be empty. */
  place: string;
  /** How an answer cites it, as in `[terms.pdf, page 7]`. */
  citation: string;
  /** The headings above it, outermost first. */
  headings: string[];
  /** Its lines that have most of the question's words, as `read_document` numbers them. */
  lines: number[];
  /** Rows of a table come with the names of their columns. */
  text: string;
  /** From 0 to 1, the best being 1. */
  score: number;
  /** It has enough of the question's words to be an answer by those alone. */
  fits: boolean;
}

export interface FoundPassages {
  /** Best first. */
  passages: FoundPassage[];
  /** How many documents were searched. */
  documents: number;
  /** The question's words that no document has. */
  unknown_words: string[];
  /** The files that were not searched, or not whole. `why` is a sentence. */
  unread: { path: string; why: string }[];
  /** Documents that were left out. One is never named because it matches. */
  withheld: string[];
  /** How far the search went by meaning. `done` and `total` count passages. */
  meaning:
    | { state: 'whole' | 'no_model' }
    | { state: 'partial'; done: number; total: number }
    | { state: 'failed'; why: string };
}

/** A step of the chat that changed files. */
export interface PastChange {
  /** Counts through all of the chat's turns, from 1. */
  change: number;
  turn: number;
  /** Which of its turn's tasks made it, where several changed files. A revision counts with the work that it revises. */
  task?: number;
  /** All that its task changed, that task changed back. */
  no_effect?: true;
  agent_id: string;
  /** The command, or else the skill's name. */
  title: string;
  files: { path: string; change: 'added' | 'modified' | 'deleted'; undone: boolean }[];
  /** How many further files it changed. */
  more: number;
}

export interface Workspace {
  root: string;
  /** The real, absolute path. Throws if it lies outside the workspace, or may not be used in that way. */
  resolve(path: string, access: 'read' | 'write'): Promise<string>;
  /** Describes a file, to return or send as a payload. */
  file(path: string): Promise<FileRef>;
  /** The files at or below a path, sorted. `withheld` are those that may not be read. `pattern` is a glob. */
  list(
    path?: string,
    pattern?: string,
  ): Promise<{
    files: string[];
    withheld: string[];
    /** Some of `files` are local only. Another call may be refused them, so keep nothing of their text. */
    localOnly?: true;
  }>;
  /** The lines that match a regular expression, in ripgrep's syntax. Without a capital, it matches in any letter case. */
  search(pattern: string, options?: SearchOptions): Promise<Found>;
  /** The passages of the documents that answer a question, by words and meaning: 5 by default, and at most 50. */
  passages(question: string, options?: { most?: number }): Promise<FoundPassages>;
  /** A text file, in whichever encoding. Throws with the code `withheld` for a secret file that is not allowed. */
  read(path: string, options?: ReadOptions): Promise<TextFile>;
  readBytes(
    path: string,
    options?: ReadOptions,
  ): Promise<{ path: string; version: string; bytes: Uint8Array }>;
  /** Says how much of a file that this call read is in its result, if not all. The agent's writes are held to that. */
  shown(path: string, part: Shown): Promise<void>;
  /**
   * Creates a file, or replaces all of its text. The file keeps its encoding and line ends, and is attached to the
   * call. A .docx is made from Markdown, and an .xlsx from CSV.
   * Throws if it is not the version that this call read or, failing that, that the agent has seen whole.
   */
  write(path: string, text: string): Promise<FileRef>;
  /** Replaces a text that occurs once in the file as it is now, exactly or else but for white space. */
  edit(path: string, oldText: string, newText: string): Promise<FileRef>;
  /** The diff of a write or an edit, for `preview` to return. The call can then change that version only. */
  previewWrite(path: string, text: string): Promise<Preview>;
  previewEdit(path: string, oldText: string, newText: string): Promise<Preview>;
  /** Moves a file or a folder to a path that is free, or into a folder. Gives its new path. */
  move(path: string, to: string): Promise<string>;
  /** Deletes a file, or a folder with all that is in it. Gives its path. */
  delete(path: string): Promise<string>;
  previewMove(path: string, to: string): Promise<Preview>;
  previewDelete(path: string): Promise<Preview>;
  /** The chat's last 100 changes. */
  changes(): Promise<PastChange[]>;
  /** Of one change. Without it, of the work that the agent is reviewing, or else of the whole run. */
  diff(change?: number): Promise<string>;
  /** Takes back a change, or one file of it, and gives the paths. Throws if one of them has changed since. */
  undo(change: number, path?: string): Promise<string[]>;
  previewUndo(change: number, path?: string): Promise<Preview>;
}

export interface CommandOptions {
  timeoutSeconds?: number;
  network?: boolean;
  /** It goes on after the call, with no time-out, until it ends, is stopped, or the run ends. */
  background?: boolean;
}

export interface CommandResult {
  /** Null if it was ended by a signal or its time-out. */
  exitCode: number | null;
  /** Standard output and error together; long output loses its middle. */
  output: string;
  timedOut: boolean;
  /** Set while it is still running in the background. `output` is then its first. */
  backgroundId?: number;
}

export interface Shell {
  /** The OS sandbox that commands run in, or null if this machine has none. */
  sandbox(): Promise<'bubblewrap' | 'seatbelt' | null>;
  /** Runs a command line in the workspace. Files that it makes or changes are attached to the call. */
  run(command: string, options?: CommandOptions): Promise<CommandResult>;
}

/** What a skill can use without the team. */
export interface LocalContext {
  /** The text of the task that the agent is working on. It is empty where a skill is tried by itself. */
  task: string;
  settings: Record<string, string | number | boolean | undefined>;
  workspace: Workspace;
  shell: Shell;
  /** Aborted when the call is cancelled or runs out of time. */
  signal: AbortSignal;
  /** Writes to the agent's log. */
  log(text: string, level?: 'debug' | 'info' | 'warn' | 'error'): void;
}

/** A HIACP message. */
export interface Message {
  message_id: string;
  conversation_id: string;
  sender_id: string;
  receiver_id: string;
  performative: string;
  content: Record<string, unknown>;
  in_reply_to?: string;
  content_type?: string;
}

/** A message to send. `receiver_id` is an id or a display name; the rest of the envelope is filled in. */
export type Outgoing = Pick<Message, 'receiver_id' | 'performative' | 'content' | 'content_type'>;

export interface FoundAgent {
  agent_id: string;
  name: string;
  score: number;
  capabilities: { name: string; description: string }[];
  /** Of each task, for a public agent of another team. Without a currency, it is in US dollars. */
  price?: { amount: number; currency?: string };
  payment_address?: string;
}

export interface VoteOptions {
  question: string;
  options: string[];
  /** By default, everyone whom this agent has a delegate edge to. */
  voters?: string[];
  /** By default, more than half of the voters. */
  quorum?: number;
  deadline_seconds?: number;
  on_tie?: 'no_decision' | 'first_option';
  on_silence?: 'abstain' | 'first_option';
}

export interface VoteResult {
  outcome: 'decided' | 'tie' | 'no_quorum';
  winner: string | null;
  counts: { option: string; votes: number }[];
  ballots: { agent_id: string; choice: string | null; reason: string }[];
}

export interface RequestState {
  success: boolean;
  status: 'pending' | 'completed' | 'completed_late' | 'error' | 'not_found';
  response: unknown;
  /** What is wrong with the response, such as that it was cut. */
  note?: string;
}

/** Working with the team. The engine applies the same edges, abilities and limits as it does to a model. */
export interface Teamwork {
  /** Agents that this one may ask, best first. A skill's exact name finds those that have it. */
  discover(capability: string, options?: { limit?: number; threshold?: number }): Promise<FoundAgent[]>;
  /** Sends without waiting for a reply, and gives the message's id. */
  send(message: Outgoing): Promise<string>;
  /** Gives the final reply, which may be a `REFUSE` or `FAILURE`, or null after a time-out. */
  sendAndWait(message: Outgoing, timeoutSeconds?: number): Promise<Message | null>;
  /** How a request stands. */
  check(requestId: string): Promise<RequestState>;
  /** Passes this agent's task on, as it is or with a new payload. That ends the call. */
  handoff(agent: string, payload?: unknown): Promise<void>;
  /** Gives the ids of the subscribers who were told. */
  broadcast(topic: string, payload: unknown): Promise<string[]>;
  /** Runs a short-lived helper for each goal. The results come in the same order. */
  helpers(tasks: { goal: string; context?: string }[]): Promise<{ success: boolean; response: unknown }[]>;
  vote(options: VoteOptions): Promise<VoteResult>;
  readNotes(): Promise<Record<string, string>>;
  writeNote(key: string, text: string): Promise<void>;
  askUser(question: string, options?: string[]): Promise<string>;
  /** Calls this agent's model, without tools. */
  model(prompt: string): Promise<string>;
}

/** Both methods give the result, and throw on a refusal, failure or time-out. */
export interface AgentHandle {
  /** Delegates a task: text, a JSON value or a `FileRef`. */
  run(payload: unknown, timeoutSeconds?: number): Promise<unknown>;
  /** Runs one of the agent's skills, with no model call. */
  runSkill(skill: string, parameters?: Record<string, unknown>, timeoutSeconds?: number): Promise<unknown>;
}

export interface Context extends LocalContext, Teamwork {
  agentId: string;
  /** A handle on a teammate by id or display name, on another team's agent as `ID@TEAM`, or on a public one by id. */
  agent(idOrName: string): AgentHandle;
  /** Shows a workspace file that this call made as an attachment in the chat. */
  attach(path: string): Promise<FileRef>;
  /** Tells the user, with the run's result, of something that was left out. One text is shown once in a run. */
  warn(text: string): Promise<void>;
  /** Whether the result goes to a model that has vision. */
  seesPictures(): Promise<boolean>;
  /** Shows that model a PNG, JPEG or WebP picture with the result. `data` is in base64: 5 MB for all of a call's. */
  showPicture(picture: { media_type: string; data: string }): Promise<void>;
}
