import { randomUUID } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isOpenToOthers } from '../../../disk/private-folder';
import { problem, toProblem } from '../../../domain/problem';
import { counted } from '../../../domain/words/figures';
import { freeBytes } from '../../../journal/faults';
import { journalIn } from '../../../journal/folder';
import type { Finding } from '../../../protocol/views/doctor';
import { examine, faulty, skipped, sound, warned } from './finding';
import type { jobs } from './jobs';
import type { Parts } from './parts';

const LOW_SPACE_BYTES = 500e6;
const MOVE = 'set MUSTER_HOME to a folder that you can write to';

async function examineFolder(home: string): Promise<Finding> {
  const finding = await examine(
    'data_folder',
    `Free some space, mend its permissions, or ${MOVE}.`,
    async () => {
      const file = join(home, `doctor-${randomUUID()}.tmp`);
      await writeFile(file, 'A check-up.', { flush: true }).finally(() => rm(file, { force: true }));
      return `${home} can be written, and has ${(freeBytes(home) / 1e9).toFixed(1)} GB free.`;
    },
  );
  if (finding.status !== 'ok') return finding;
  const warn = (message: string, hint: string): Finding =>
    warned('data_folder', problem('save_failed', message, { hint }));
  if (isOpenToOthers(home) && isOpenToOthers(journalIn(home)))
    return warn(
      `Other users can read the journal in ${home}.`,
      'Its file system keeps no permissions, or the journal is not yours. Set MUSTER_HOME to a folder of your own.',
    );
  const free = freeBytes(home);
  if (free >= LOW_SPACE_BYTES) return finding;
  return warn(`${home} has only ${Math.round(free / 1e6)} MB free.`, `Free some space, or ${MOVE}.`);
}

function examineKeyring({ secrets }: Parts): Finding {
  const { store } = secrets;
  if (!store)
    return skipped(
      'keyring',
      'Only the desktop app keeps secrets in it. Here, they come from the environment.',
    );
  const missing = store.problem();
  if (missing) return warned('keyring', missing);
  try {
    const readable = secrets.names().filter((name) => store.get(name) !== undefined);
    return sound('keyring', `It is open, with ${counted(readable.length, 'secret')}.`);
  } catch (error) {
    return faulty('keyring', toProblem(error));
  }
}

export async function examineData(parts: Parts): Promise<Finding[]> {
  const mend = 'If it is damaged, "muster repair" saves all that can be read.';
  const journal = examine('journal', mend, async () => {
    const { ask, close } = parts.threads.own<typeof jobs>('features/doctor');
    const runs = await ask('checkJournal').finally(close);
    return `It is sound, and holds ${counted(runs, 'run')}.`;
  });
  return [await examineFolder(parts.home), await journal, examineKeyring(parts)];
}
