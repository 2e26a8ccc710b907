// What a row asks of the team.
import { join, relative, sep } from 'node:path';
import { chatOfRow } from '../../../domain/batches';
import { joinMessage } from '../../../domain/files/attached';
import { fail } from '../../../domain/problem';
import { fillPrompt, namesIn } from '../../../domain/prompt-fields';
import { mapValues } from '../../../domain/record';
import { counted } from '../../../domain/words/figures';
import type { StoredBatch, StoredRow } from '../../../journal/features/batches';
import type { ParsedInput } from '../../../protocol/api';
import { LOCAL_ONLY, type PrivateText } from '../../../protocol/events/private-text';
import { MAX } from '../../../protocol/limits';
import type { Matcher } from '../../../workspace/guards/local-paths';
import { isWithin } from '../../../workspace/paths';
import { realPath } from '../../teams/teams';
import type { BatchJobs } from './out-file';
import type { Parts } from './parts';
import { runIdOf } from './rows';

export interface Setting {
  batch: StoredBatch;
  workspace: string;
  isLocalOnly?: Matcher;
  thread: BatchJobs;
}

export interface RowRequest {
  request: ParsedInput<'run.start'>;
  /** What the run holds from its start. */
  private_text?: PrivateText[];
}

/** Fails where the row cannot be run. A folder's file is attached, unless the prompt has its text or a path to it. */
export async function requestOf({ api }: Parts, setting: Setting, row: StoredRow): Promise<RowRequest> {
  const { batch_id, team_path, source, isFolder, inputs = {}, workspace, mode } = setting.batch;
  const chat_id = chatOfRow(batch_id, runIdOf(batch_id, row));
  const file = isFolder ? join(source, row.input.path as string) : source;
  const fields = { ...row.input };
  const attached = [];
  if (isFolder) {
    const texts = [setting.batch.prompt, ...Object.values(inputs)].join('\n');
    const [withText, withPath] = ['text', 'path'].map(
      (name) => namesIn(texts, { [name]: '' }).found.length > 0,
    );
    const isReachable = isWithin(file, setting.workspace);
    Object.assign(fields, await setting.thread.ask('readFile', { path: file, withText: withText === true }));
    if (isReachable) fields.path = relative(setting.workspace, file).replaceAll(sep, '/');
    const name = row.input.name as string;
    if (!withText && !(withPath && isReachable))
      attached.push(
        await api.call('chat.attach', { team_path, chat_id, workspace, name, source: { path: file } }),
      );
  }
  const fill = (text: string): string => fillPrompt(text, fields, 'The row');
  const prompt = joinMessage(fill(setting.batch.prompt), attached);
  if (!prompt.trim()) fail('bad_input', 'The row has nothing in the columns that the prompt names.');
  if (prompt.length > MAX.promptChars)
    fail('too_large', `The row makes a prompt of more than ${counted(MAX.promptChars, 'character')}.`);
  const isKeptHere = setting.isLocalOnly?.(file) || setting.isLocalOnly?.(realPath(file));
  return {
    request: { team_path, chat_id, workspace, mode, prompt, inputs: mapValues(inputs, fill) },
    private_text: isKeptHere ? [{ kind: LOCAL_ONLY, from: file.slice(-500) }] : undefined,
  };
}
