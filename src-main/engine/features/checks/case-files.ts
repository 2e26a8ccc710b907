// A table of cases that the user brings, as bytes: a browser cannot give a file's path.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { fail } from '../../../domain/problem';
import type { Check } from '../../../protocol/team/checks';
import type { CaseTable } from '../../../protocol/views/scores';
import { CASES_FILE, checksFolder, createCheck, saving } from '../../../team-files/checks';
import { slugOf } from '../../../team-files/slug';
import { freePath } from '../batches/paths';
import { casesOf, readCases } from './cases';
import type { Parts } from './parts';

interface Upload {
  file_name: string;
  base64: string;
}

/** Gives the name that it has there, which no other file had. */
async function put(folder: string, { file_name, base64 }: Upload): Promise<string> {
  if (!CASES_FILE.test(file_name)) fail('bad_input', `${file_name} is no CSV, XLSX or JSONL file.`);
  const { name, ext } = parse(file_name);
  const path = freePath(join(folder, slugOf(name) + ext), '', ext.slice(1).toLowerCase());
  await saving(path, async () => {
    await mkdir(folder, { recursive: true });
    await writeFile(path, base64, { encoding: 'base64', flag: 'wx', flush: true });
  });
  return basename(path);
}

export async function previewCases(parts: Parts, upload: Upload): Promise<CaseTable> {
  const folder = await mkdtemp(join(parts.home, 'cases-'));
  try {
    const { columns, rows, notes } = await readCases(parts, join(folder, await put(folder, upload)));
    return { columns, rows: rows.length, first: rows[0] ?? {}, notes };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Nothing is kept unless every row makes a case. */
export async function createWithCases(
  parts: Parts,
  teamPath: string,
  given: Check,
  upload: Upload,
): Promise<string> {
  const folder = checksFolder(teamPath);
  const check = { ...given, cases: await put(folder, upload) };
  try {
    await casesOf(parts, { id: '', path: join(folder, 'new'), recorded: false, check });
    return await createCheck(teamPath, slugOf(check.name), check);
  } catch (error) {
    await rm(join(folder, check.cases));
    throw error;
  }
}
