// Muster's docs travel in the bundle, so that a packaged app has them too, and are written out for skills to read.
import { mkdir, readFile, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeWhole } from '../../disk/write-whole';

const PAGES = import.meta.glob<string>(['./README.md', './docs/**/*.md'], {
  base: '../../../',
  query: '?raw',
  import: 'default',
  eager: true,
});

/** Makes `folder` hold this version's pages. Those that are up to date are left alone. */
export async function writeManual(folder: string): Promise<void> {
  for (const [name, text] of Object.entries(PAGES)) {
    const path = join(folder, name);
    if ((await readFile(path, 'utf8').catch(() => undefined)) === text) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeWhole(path, text);
  }
  const current = new Set(Object.keys(PAGES).map((name) => join(folder, name)));
  for (const name of await readdir(join(folder, 'docs'), { recursive: true })) {
    const path = join(folder, 'docs', name);
    if (name.endsWith('.md') && !current.has(path)) await rm(path, { force: true });
  }
}
