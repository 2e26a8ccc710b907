import { cp, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';

/** What the user removes can be got back from the data folder. It is copied, as it may lie on another disk. */
export async function moveToTrash(home: string, path: string): Promise<void> {
  await cp(path, join(home, 'trash', `${Date.now()}-${basename(path)}`), { recursive: true });
  await rm(path, { recursive: true });
}
