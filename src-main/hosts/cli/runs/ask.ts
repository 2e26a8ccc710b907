import { resolve } from 'node:path';
import type { Api } from '../../../protocol/api';
import type { JsonOption } from '../options';
import { startRun } from './run';

/** Runs the team that needs no model, and prints as `run` does. */
export async function ask(
  api: Api,
  words: string[],
  { folder, json }: JsonOption & { folder?: string },
): Promise<number> {
  const { path } = await api.call('starter.open', {
    folder: folder === undefined ? undefined : resolve(folder),
  });
  return startRun(api, path, words.join(' '), { json });
}
