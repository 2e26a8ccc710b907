import { resolve } from 'node:path';
import type { Api } from '../../../protocol/api';
import { type ResumeOptions, startRun } from './run';

export interface AskOptions extends ResumeOptions {
  folder?: string;
}

/** Runs the team that needs no model, and prints as `run` does. */
export async function ask(api: Api, question: string, { folder, json }: AskOptions): Promise<number> {
  const { path } = await api.call('starter.open', {
    folder: folder === undefined ? undefined : resolve(folder),
  });
  return startRun(api, path, question, { json });
}
