// What the evaluation asks, and what comes back from whoever is asked.
import type { Agent } from '../src-main/protocol/team/team';

export type Fields = Record<string, unknown>;

export const TEMPLATE_IDS = [
  'research',
  'test-first',
  'folder',
  'critic',
  'triage',
  'panel',
  'project',
  'data',
] as const;
export type TemplateId = (typeof TEMPLATE_IDS)[number];

export interface Article {
  title: string;
  /** The first sentences, which a search shows. */
  intro: string;
  /** The rest, which only the page has. */
  body?: string;
}

/** A read-only tool that an MCP server offers to the team. */
export interface Tool {
  name: string;
  description: string;
  parameters: Fields;
  /** Throws to fail the call. Without it, the first call ends the attempt. */
  answer?(args: Fields): string;
}

export interface Call {
  name: string;
  arguments: unknown;
}

export interface ToolStep extends Call {
  agent: string;
  result?: unknown;
  error?: { code: string; message: string };
}

export interface Attempt {
  /** As `muster run --json` has it, or `timed_out`, or `stopped` at the first call. */
  status: string;
  /** One for each turn that was answered. */
  answers: string[];
  warnings: string[];
  steps: ToolStep[];
  /** The messages between agents, by the pattern that they belong to. */
  messages: { from: string; to: string; via: string; performative: string }[];
  firstCall?: Call;
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
  seconds: number;
  /** Known only for the bare model. */
  cpuSeconds?: number;
  transcript: string;
}

export interface Evidence extends Attempt {
  /** The last turn's answer. */
  answer: string;
  workspace: string;
}

/** Gives the fault, or nothing where all is well. */
export type Check = (evidence: Evidence) => string | undefined | Promise<string | undefined>;

export interface Item {
  id: string;
  /** A template, or agents of whom the first leads, with a plain edge to each of the others. */
  team: TemplateId | [Agent, ...Agent[]];
  /** The user's messages, in one chat. */
  turns: string[];
  files?: Record<string, string>;
  articles?: Article[];
  tools?: Tool[];
  /** The file that must hold the code. The bare model's code is put there for it. */
  codeFile?: string;
  checks: Check[];
  /** What only a team can show, such as a handoff to the right desk. */
  teamChecks?: Check[];
}

export interface Setting {
  /** A GGUF file, or the name of a model on `ollama`. */
  model: string;
  ollama?: string;
  /** Makes the team use native tool calls, where Muster would choose for itself. */
  native?: boolean;
  cli: string;
  python: string;
  /** An empty folder for this attempt alone. */
  folder: string;
  workspace: string;
  /** The address of the item's articles and tools. */
  services: string;
  /** Settles when a tool that has no answer is called. */
  firstCall: Promise<Call>;
  /** Aborts at the time cap. */
  signal: AbortSignal;
}

export type Contender = (item: Item, setting: Setting) => Promise<Attempt>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
