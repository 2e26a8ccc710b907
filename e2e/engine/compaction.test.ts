// Tasks that outgrow their model's context.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { type ModelCall, type Script, call, gate } from '../kit/scripted-model';

const TASK = 'Write the modules, each with "care" and\n  nothing else.';
const sketch = (context_tokens: number) => ({
  agents: [{ id: 'pm', skills: ['write_file'] }],
  model: { context_tokens },
});
const ALL = { allow: ['*'] };
const wantsNotes = ({ body }: ModelCall) => body.messages.at(-1).content.includes('Write the notes');
const compactions = ({ state }: any) =>
  [...state.root.steps.values()].filter(({ input }) => input.name === 'compact_context');

/** It knows how far it is from its prompt alone, and its server refuses a prompt that is too long. */
function writer(count: number, lines: number, notes = true): Script {
  return (modelCall) => {
    const { body, prompt } = modelCall;
    if (JSON.stringify([body.messages, body.tools]).length / 4 > body.options.num_ctx)
      return (response) =>
        response.writeHead(400).end('{"error":"the input length exceeds the context length"}');
    if (notes && wantsNotes(modelCall)) return `The password is ${/password is (\w+)/.exec(prompt)?.[1]}.`;
    const made = Math.max(0, ...[...prompt.matchAll(/Wrote m(\d+)/g)].map(([, number]) => Number(number)));
    if (made === count) return /password is (\w+)/.exec(prompt)?.[1] ?? 'done';
    const content = `export const value${made} = 1 // a line of ordinary code\n`.repeat(lines);
    if (made > 0) return [call('write_file', { path: `m${made + 1}.js`, content })];
    const tool_calls = [{ function: call('write_file', { path: 'm1.js', content }) }];
    const message = { content: 'The password is heron.', tool_calls };
    return (response) => response.end(`${JSON.stringify({ message, done: true })}\n`);
  };
}

test('200 rounds finish in a context of 16,000, with the task and an early fact kept', async () => {
  const team = await startTeam(sketch(16_000), writer(200, 30));
  const run = await team.run(TASK, ALL);
  expect(run).toMatchObject({ status: 'completed', answer: 'heron' });
  expect(readdirSync(team.workspace)).toHaveLength(200);
  expect(team.model.calls.every(({ body }) => body.messages[1].content.startsWith(TASK))).toBe(true);
  expect(team.model.calls.at(-1)!.prompt).toMatch(/Files written: m1\.js|Files written: .* and \d+ more/);
  expect(team.model.calls.length).toBe(201 + compactions(run).length);
  expect(compactions(run).length).toBeLessThan(40);
});

test('a model that goes on working when it is asked for notes loses no call', async () => {
  const team = await startTeam(sketch(8192), writer(10, 90, false));
  const run = await team.run(TASK, ALL);
  const writes = [...run.state.root!.steps.values()].filter(({ effect }) => effect);
  expect([run.status, readdirSync(team.workspace).length, writes.length]).toEqual(['completed', 10, 10]);
  expect(compactions(run).length).toBeGreaterThan(0);
});

test('one argument that is larger than the context does not end the task', async () => {
  const team = await startTeam(sketch(4096), writer(2, 1000));
  expect((await team.run(TASK, ALL)).status).toBe('completed');
  expect(readdirSync(team.workspace)).toHaveLength(2);
});

test('after a kill, the task goes on from its compactions with the same prompt, and with the user’s correction', async () => {
  const [added, killed] = [gate(), gate()];
  const script = writer(30, 30);
  const isAt = (file: string, one: ModelCall) => one.results.at(-1) === `Wrote ${file}.` && !wantsNotes(one);
  const team = await startTeam(sketch(6000), async (one) => {
    if (isAt('m1.js', one)) await added.opened;
    if (isAt('m25.js', one)) await killed.opened;
    return script(one);
  });
  const run_id = await team.start(TASK, ALL);
  await expect.poll(() => team.model.calls.length).toBe(2);
  await team.api.call('run.interject', { run_id, text: 'Use tabs' });
  added.open();
  await expect.poll(() => team.model.calls.some((one) => isAt('m25.js', one))).toBe(true);
  process.kill(await team.pidOf('pm'), 'SIGKILL');
  await expect.poll(() => team.model.calls.filter((one) => isAt('m25.js', one))).toHaveLength(2);
  killed.open();
  expect((await team.finish(run_id)).answer).toBe('heron');
  const [before, after] = team.model.calls.filter((one) => isAt('m25.js', one));
  expect(after!.body.messages).toEqual(before!.body.messages);
  expect(after!.prompt).toMatch(/Your notes[^]*\[The user adds\] Use tabs/);
});

test('a task that cannot fit fails soon, with no compaction', async () => {
  const team = await startTeam(sketch(2048), writer(1, 1));
  const run = await team.run('word '.repeat(4000), ALL);
  expect([run.error?.code, compactions(run).length]).toEqual(['context_overflow', 0]);
});

test('prompts state the date and the workspace', async () => {
  const team = await startTeam({ agents: ['pm'] }, ({ prompt }) => prompt);
  const { answer, started_at } = await team.run();
  expect(answer).toContain(`Today is ${new Date(started_at).toLocaleDateString('sv')}.`);
  expect(answer).toContain(team.workspace);
});
