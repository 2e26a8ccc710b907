// What `muster doctor` and the app's check-up report.
import type { Problem } from '../problem';

/** The parts are tested apart, so that a slow model does not hold back the rest. */
export const PARTS = ['data', 'agents', 'models', 'skills'] as const;
export type Part = (typeof PARTS)[number];

export const PART_TITLES: Record<Part, string> = {
  data: 'Data',
  agents: 'Agents',
  models: 'Models',
  skills: 'Skills',
};

export const LINKS = {
  data_folder: 'Data folder',
  journal: 'Journal',
  keyring: 'Keyring',
  bus: 'Bus',
  agent: 'Agent process',
  model_server: 'Model server',
  model: 'Model',
  call: 'A short call',
  embedding: 'Embedding',
  python: 'Python',
  sandbox: 'Sandbox',
  team: 'Team file',
  skills: 'Team’s skills',
  mcp: 'MCP server',
  coding_agent: 'Coding agent',
} as const;
export type LinkName = keyof typeof LINKS;

export interface Finding {
  link: LinkName;
  /** `warning`: something that not everyone needs is missing. `skipped`: there was nothing to test. */
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  /** What was found, in words. */
  detail: string;
  /** For a warning or failure: its code and its mend. */
  problem?: Problem;
}
