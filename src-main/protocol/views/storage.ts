import { z } from 'zod';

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
