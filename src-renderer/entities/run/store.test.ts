import { beforeEach, expect, test, vi } from 'vitest';
import { notesOf } from '@domain/features/teamwork';
import { RunState } from '@domain/run/run-state';
import { LOADING, type RunView, readView } from './store';

const { call } = vi.hoisted(() => ({ call: vi.fn() }));
vi.mock('../../bridge/api', () => ({ api: { call } }));

const eventAt = (seq: number) =>
  seq === 1
    ? { seq, type: 'run_started', team: { agents: [], edges: [] } }
    : { seq, type: 'note_written', key: `note ${seq}` };

/** Reads a view from an engine whose excerpt has these events. */
function read(seqs: number[], before: RunView): Promise<RunView> {
  call.mockImplementationOnce(async (_name, { known }) => ({
    seqs,
    json: JSON.stringify(seqs.filter((seq) => !known.includes(seq)).map(eventAt)),
    totals: { events: seqs.at(-1) },
  }));
  return readView({ run_id: 'run' }, before);
}

const notesIn = ({ state }: RunView) => [...notesOf(state!).values()].map(({ seq }) => seq);
const apply = vi.spyOn(RunState.prototype, 'apply');
beforeEach(() => void apply.mockClear());

test('each event of a growing run is folded once', async () => {
  const view = await read([1, 2, 3, 4, 5], await read([1, 2, 3], await read([1, 2], LOADING)));
  expect(apply.mock.calls.map(([{ seq }]) => seq)).toEqual([2, 3, 4, 5]);
  expect(notesIn(view)).toEqual([2, 3, 4, 5]);
});

test.each([
  ['steps back', [1, 2]],
  ['drops an event', [1, 4, 5]],
  ['takes in an earlier event', [1, 2, 3, 4, 5]],
])('an excerpt that %s is folded afresh', async (_what, seqs) => {
  const before = await read([1, 2, 4], LOADING);
  expect(notesIn(await read(seqs, before))).toEqual(seqs.slice(1));
  expect(notesIn(before)).toEqual([2, 4]);
});

test('a view that was thrown away leaves nothing in the next one', async () => {
  const before = await read([1, 2], LOADING);
  await read([1, 2, 3, 4], before);
  expect(notesIn(await read([1, 2, 3], before))).toEqual([2, 3]);
});
