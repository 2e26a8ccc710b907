import { InvalidArgumentError, Option } from 'commander';
import { modeOf } from '../../../domain/features/modes';
import type { RunState } from '../../../domain/run/run-state';
import { counted } from '../../../domain/words/figures';
import type { Api } from '../../../protocol/api';
import type { RunSummary } from '../../../protocol/events/events';
import { Mode } from '../../../protocol/events/mode';
import { tell } from '../output';

export const modeOption = (): Option =>
  new Option('--mode <mode>', 'read-only, ask (the default) or free; the chat keeps it').argParser(
    (value) => {
      const mode = Mode.safeParse(value.toLowerCase().replace('-', '_')).data;
      if (mode) return mode;
      throw new InvalidArgumentError('Choose from: read-only, ask, free.');
    },
  );

/** Nobody has seen the changes of a run that worked freely. */
export async function offerReview(api: Api, { run_id, status }: RunSummary, state: RunState): Promise<void> {
  if (status === 'running' || ![state.start.mode, modeOf(state)].includes('free')) return;
  const changes = await api.call('changes.list', { run_id }).catch(() => undefined);
  if (!changes?.files.length) return;
  tell(`${counted(changes.files.length, 'file')} changed. To review: muster changes ${run_id} --diff`);
  tell(`To take that back: muster undo ${run_id}`);
}
