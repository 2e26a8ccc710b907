import { z } from 'zod';
import { counted } from './wording';

/** The runs to delete. `ended_before` is in milliseconds since 1970, and spares runs that can still be resumed. */
export const RunChoice = z.union([
  z.strictObject({ run_ids: z.array(z.string()).min(1) }),
  z.strictObject({ chat_id: z.string() }),
  z.strictObject({ ended_before: z.number() }),
]);
export type RunChoice = z.infer<typeof RunChoice>;

export interface Deletion {
  runs: number;
  freed_bytes: number;
}

export interface StorageInfo {
  home: string;
  runs: number;
  journal_bytes: number;
  /** The versions of files that runs changed. */
  versions_bytes: number;
  /** Copies from before an upgrade, and damaged journals that were set aside. */
  backup_bytes: number;
  free_bytes: number;
}

export type RepairReport =
  | { sound: true; whole: number }
  | {
      sound: false;
      /** Runs that have every event. */
      whole: number;
      /** Runs that lost their end. They cannot be resumed, since what they went on to do is unknown. */
      cut: number;
      /** Runs that are known to be gone. Damage may also have left no trace of others. */
      lost: number;
      /** The backup that was read, where nothing of the journal itself could be. */
      backup?: string;
      /** The folder that now holds the damaged files, if there were any. */
      set_aside?: string;
    };

export function sizeInWords(bytes: number): string {
  if (bytes < 999_500) return `${Math.round(bytes / 1e3)} kB`;
  return bytes < 999.95e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export function describeDeletion({ runs, freed_bytes }: Deletion): string {
  if (runs === 0) return 'There was no such run to delete.';
  return `Deleted ${counted(runs, 'run')}, which freed ${sizeInWords(freed_bytes)}.`;
}

export function describeRepair(report: RepairReport): string[] {
  if (report.sound)
    return [`The journal is sound, with ${counted(report.whole, 'run')}. Nothing was changed.`];
  const { whole, cut, lost, backup, set_aside } = report;
  return [
    backup && `Nothing could be read from the journal, so it was restored from ${backup}.`,
    whole + cut === 0 ? 'No run could be saved.' : `${counted(whole, 'run')} saved whole.`,
    cut > 0 && `${counted(cut, 'run')} saved up to the damage, and ended there.`,
    lost > 0 && `${counted(lost, 'run')} lost.`,
    'Team files and workspaces are as they were. Settings, trust and standing approvals may have to be given again.',
    set_aside && `The damaged journal is kept in ${set_aside}.`,
  ].flatMap((line) => line || []);
}
