// Teams on their way in and out, and their earlier versions.
import { z } from 'zod';
import type { Team } from './team';

export const EXPORT_FORMATS = ['yaml', 'json', 'hermes', 'bundle', 'mermaid'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const SOURCE_NAMES = {
  crewai: 'CrewAI',
  autogen: 'AutoGen Studio',
  hermes: 'Hermes-style folders',
  muster: 'Muster',
};

/** Folders that hold nothing of a team, and are often huge. */
export const NOT_ENTERED = /^(\..*|node_modules|venv|__pycache__|__MACOSX)$/;

/** Files and folders on the engine's machine, or the files themselves where a browser gives no paths. */
export const ImportSource = z.union([
  z.object({ paths: z.array(z.string().min(1)).min(1) }),
  z.object({ files: z.array(z.object({ path: z.string().min(1), base64: z.string() })) }),
]);
export type ImportSource = z.infer<typeof ImportSource>;

export interface ImportPreview {
  source: keyof typeof SOURCE_NAMES;
  team: Team;
  /** What was left out or changed, a sentence each. */
  notes: string[];
  /** The files that come along, by their paths in the team's `skills` folder. */
  skill_files: string[];
  /** Its checks, and the files of the teams that it uses as nodes. */
  other_files: string[];
}

export interface TeamVersion {
  id: string;
  at: number;
  /** `edited` in Muster, `found` on disk, or `restored` from an earlier one. */
  origin: 'edited' | 'found' | 'restored';
  /** The start of the revision that the file had. */
  revision: string;
}
