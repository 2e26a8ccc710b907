// Runs that are too long for a window to hold.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attachmentsIn } from '../../../src-main/domain/files/results';
import { RunState } from '../../../src-main/domain/run/run-state';
import { usageOfRun } from '../../../src-main/domain/run/usage';
import { openStore } from '../../../src-main/journal/store';
import type { Api } from '../../../src-main/protocol/api';
import type { EventOf, RunEvent } from '../../../src-main/protocol/events/events';
import { startTeam } from '../../kit/engine-driver';
import { longRun } from '../../kit/samples/long-run';

async function excerpt(api: Api, query: { run_id: string; until?: number; pin?: number }) {
  const answer = await api.call('trace.excerpt', query);
  const events: RunEvent[] = JSON.parse(answer.json);
  return { ...answer, events, state: RunState.from(events) };
}

const openIn = ({ openTasks }: RunState) =>
  [...openTasks].map(({ id, steps }) => [
    id,
    [...steps.values()].filter(({ outcome }) => !outcome).map((step) => step.id),
  ]);

test('an excerpt is small, and shows what was open at any moment as the whole run does', async () => {
  const { api, home, path } = await startTeam({ agents: ['lead'] }, () => undefined);
  const events = [...longRun('long', path, 3000, (seq) => seq * 10)];
  const store = openStore(home);
  store.journal.append('long', events);
  store.close();

  const moment = fc.integer({ min: 1, max: events.length });
  await fc.assert(
    fc.asyncProperty(moment, moment, async (until, pin) => {
      const part = await excerpt(api, { run_id: 'long', until, pin });
      expect(part.events.length).toBeLessThanOrEqual(until > 1500 ? 400 : until);
      expect(openIn(part.state)).toEqual(openIn(RunState.from(events.slice(0, until))));
      expect(part.seqs.includes(pin)).toBe(pin <= until);
    }),
    { seed: 6, numRuns: 30 },
  );

  const whole = RunState.from(events);
  const { totals, seqs, state } = await excerpt(api, { run_id: 'long' });
  expect(state.finished?.answer).toBe('All done.');
  expect(totals).toMatchObject({
    messages: whole.messageIds.size,
    tasks: whole.tasks.size,
    failures: 1,
    usage: usageOfRun(whole),
  });
  expect((await api.call('trace.excerpt', { run_id: 'long', known: seqs })).json).toBe('[]');
  const last = await api.call('trace.rows', { run_id: 'long', view: 'table', limit: 2 });
  expect(last).toMatchObject({ offset: last.total - 2, rows: [{}, { to: 'user', summary: 'All done.' }] });
});

test('an excerpt has every file of the run, however early it was written and however often another was', async () => {
  const { api, home, path } = await startTeam({ agents: ['lead'] }, () => undefined);
  const events = [...longRun('long', path, 3000, (seq) => seq)];
  const file = (name: string, size: number) => ({ path: name, size, media_type: 'text/plain' });
  let count = 0;
  for (const event of events) {
    if (event.type === 'step_finished' && event.outcome.kind === 'result')
      event.outcome.files = [file(++count <= 30 ? `early-${count}.txt` : 'log.txt', count)];
  }
  const reply = events.find(
    (event) => event.type === 'message' && event.seq > 1000 && event.message.performative === 'INFORM',
  );
  Object.assign((reply as EventOf<'message'>).message.content, { result: file('sent.txt', 1) });
  const store = openStore(home);
  store.journal.append('long', events);
  store.close();

  const part = await excerpt(api, { run_id: 'long' });
  expect(attachmentsIn(part.state)).toHaveLength(32);
  expect(attachmentsIn(part.state)).toEqual(attachmentsIn(RunState.from(events)));
  expect(part.events.length).toBeLessThan(600);
});

const CHATTER = `import { defineSkill } from 'muster/skill';
export default defineSkill({
  name: 'chatter', description: 'Broadcasts.', effect: 'read', parameters: { type: 'object', properties: { task: { type: 'string' } } },
  async execute(_, context) {
    for (let count = 0; count < 260; count++) await Promise.all([1, 2, 3, 4, 5].map((part) => context.broadcast('news', [count, part])));
    return 'Told them.';
  },
});`;

test("a long run's outline is saved by its host, and built again where the file is damaged", async () => {
  const listeners = ['a', 'b', 'c', 'd'].map((id) => ({ id, subscribes: ['news'] }));
  const first = await startTeam(
    {
      agents: [{ id: 'lead', coordinator: 'chatter', abilities: ['broadcast'] }, ...listeners],
      limits: { max_messages: 9000 },
    },
    () => undefined,
    { files: { 'skills/chatter.ts': CHATTER } },
  );
  const { run_id, answer, messages } = await first.run();
  expect(answer).toBe('Told them.');
  await first.engine.close();
  const folder = join(first.home, 'outlines');
  const [file] = readdirSync(folder);
  const readAnew = async () => {
    const { api, engine } = await first.openHost();
    const window = await api.call('trace.rows', { run_id, view: 'sequence', limit: 50 });
    const { totals } = await excerpt(api, { run_id });
    await engine.close();
    return { window, totals };
  };

  writeFileSync(join(folder, '999.outline'), 'of a run that is gone');
  const fromFile = await readAnew();
  expect(fromFile.totals.messages).toBe(messages.length);
  expect(existsSync(join(folder, '999.outline'))).toBe(false);
  writeFileSync(join(folder, file!), 'damaged');
  expect(await readAnew()).toEqual(fromFile);
});
