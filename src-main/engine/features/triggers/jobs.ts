import { statSync } from 'node:fs';
import { join } from 'node:path';
import { append } from '../../../domain/groups';
import type { FileVersion } from '../../../protocol/views/changes';
import { realPath } from '../../../workspace/paths';
import { openSteps } from '../../../workspace/versions/steps';
import { VersionStore } from '../../../workspace/versions/store';
import type { ThreadParts } from '../../threads';
import { type FoundFile, findFiles, stillOpen } from './folder-files';

/** Some disks keep a file's time in steps of two seconds. */
const SAME_TIME_MS = 2000;

export interface Writers {
  /** The files that a program is still writing, or that have changed or gone since they were found. */
  unfinished: string[];
  /** The runs that wrote each file as it is now. */
  runs: Map<string, string[]>;
  /** The runs that have a command under way in the folder, and since when. What they write is known only at its end. */
  running: { run_id: string; since: number }[];
}

interface Written {
  path: string;
  after: string;
  run_id: string;
  at: number;
}

/** A file that was moved keeps its time of writing, and has that of the move as its time of change. */
function isVersion(file: FoundFile, { after, at }: Written): boolean {
  const version = JSON.parse(after) as FileVersion | null;
  const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= SAME_TIME_MS;
  return version?.size === file.size && (isNear(version.mtime, file.mtime) || isNear(at, file.ctime));
}

async function writersOf(home: string, workspace: string, files: Map<string, FoundFile>): Promise<Writers> {
  const root = await realPath(workspace);
  const opened = await stillOpen([...files.keys()].map((path) => join(root, path)));
  const unfinished = [...files].flatMap(([path, { ctime }]) => {
    const file = join(root, path);
    return opened.includes(file) || statSync(file, { throwIfNoEntry: false })?.ctimeMs !== ctime
      ? [path]
      : [];
  });
  const runs = new Map<string, string[]>();
  if (!VersionStore.exists(home)) return { unfinished, runs, running: [] };
  return VersionStore.use(home, (store) => {
    // Before the changes are read, so that a command which ends meanwhile is in one of the two.
    const running = openSteps(store, root).map(({ run_id, at }) => ({ run_id, since: at }));
    const written = store.all<Written>(
      `SELECT path, after, run_id, at FROM steps JOIN changes ON step = steps.id WHERE folder = ?
         AND path IN (SELECT value FROM json_each(?)) AND coalesce(doubt, '') NOT IN ('other', 'by_hand')`,
      root,
      JSON.stringify([...files.keys()]),
    );
    for (const row of written) if (isVersion(files.get(row.path)!, row)) append(runs, row.path, row.run_id);
    return { unfinished, runs, running };
  });
}

export const jobs = ({ home }: ThreadParts) => ({
  async find({ root, pattern }: { root: string; pattern: string }) {
    const began = performance.now();
    return { found: await findFiles(root, pattern), ms: performance.now() - began };
  },
  writers: ({ root, files }: { root: string; files: Map<string, FoundFile> }) => writersOf(home, root, files),
});
