// The embedded model with default settings, against the library alone on the same file. `MODEL` names a GGUF file.
//
// The first call is timed from the start of each process to the end of the reply. Writing is timed in the real window,
// on a prompt that the model has read already, so the whole call counts as writing. Memory and the cache are those of a
// lead that asks three teammates, after that. It takes about three minutes on two cores, and needs Linux and a display.
//
// The library runs first, so its first call may also pay for reading the file. Calls take turns: written together, four
// replies gain only about 12%, and would need one context of a fixed size. More prompt tokens are read than the longest
// prompts hold, because the lead's first prompt ends with how to write a plan, which its later ones leave out.
//
// Copying is bounded by the processor: a pass that checks two tokens costs nearly as much as two passes, and only one
// of four is cheaper. A loop of our own with three guesses gained a quarter, which is not worth leaving the library's.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { button, send } from '../../e2e/kit/app/steps';
import { cliDriver, jsonLines } from '../../e2e/kit/cli-driver';
import { CLI } from '../../e2e/kit/paths';
import { descendantsOf } from '../../e2e/kit/processes';
import { teamFrom } from '../../e2e/kit/team-builder';
import { windowWith } from '../window';
import { addRow } from './measure';

const run = promisify(execFile);
const FILE = process.env.MODEL && resolve(process.env.MODEL);
const INSTRUCTIONS = 'Do as you are asked.';
const CODE = `function totalOf(items, taxRate) {
  const subtotal = items.reduce((sum, item) => sum + item.price * item.count, 0);
  const shipping = subtotal >= 5000 ? 0 : 499;
  return Math.round(subtotal * (1 + taxRate)) + shipping;
}`;
const FIRST = [`Say what this does.\n${CODE}`, 13] as const;
const STORY = ['Tell a long story about a lighthouse.', 64] as const;
const COPY = [`Write this again with 599 in place of 499. Give only the code.\n${CODE}`, 64] as const;

const teamOf = (max_reply_tokens: number, sketch: object = {}) =>
  teamFrom({
    model: { provider: 'embedded', name: FILE, max_reply_tokens },
    agents: [{ id: 'lead', instructions: INSTRUCTIONS, abilities: [] }],
    ...sketch,
  });

/** The model calls of the data folder's last run. */
async function callsIn(home: string) {
  const muster = async (...args: string[]) =>
    (await run(process.execPath, [CLI, ...args], { env: { ...process.env, MUSTER_HOME: home } })).stdout;
  const [{ run_id }] = JSON.parse(await muster('runs', '--json'));
  const events = jsonLines(await muster('trace', run_id, '--format', 'events'));
  return events.flatMap(({ outcome, task_id, step_id, at }) => {
    const start = events.find((one) => one.task_id === task_id && one.step_id === step_id);
    return outcome?.kind === 'reply' ? [{ ...outcome.reply, task_id, at, ms: at - start.at }] : [];
  });
}

function compare(
  measure: string,
  unit: string,
  [ours, theirs]: number[],
  bound: { least: number } | { most: number },
  against = 'The library alone',
) {
  const ratio = ours / theirs;
  addRow({
    measure,
    muster: `${ours.toFixed(1)} ${unit}`.trim(),
    against: `${against}, ${theirs.toFixed(1)} ${unit}`.trim(),
    ratio,
    target: 'least' in bound ? `at least ${bound.least}` : `at most ${bound.most}`,
    met: 'least' in bound ? ratio >= bound.least : ratio <= bound.most,
  });
}

test.runIf(FILE)('the embedded model', { timeout: 1_200_000 }, async () => {
  const job = { file: FILE, systemPrompt: INSTRUCTIONS, first: FIRST, story: STORY, copy: COPY };
  const bareProgram = join(import.meta.dirname, 'bare', 'model.mjs');
  const bare = JSON.parse((await run(process.execPath, [bareProgram, JSON.stringify(job)])).stdout);

  const cli = cliDriver();
  cli.write('team.yaml', stringify(teamOf(FIRST[1])));
  const began = Date.now();
  await cli.muster('run', 'team.yaml', FIRST[0]);
  const [first] = await callsIn(cli.home);
  compare('The first call from the CLI', 's', [(first.at - began) / 1000, bare.firstMs / 1000], {
    most: 1.2,
  });

  const { page, home, path } = await windowWith(teamOf(STORY[1]));
  const rateOf = async (prompt: string) => {
    for (let turn = 0; turn < 2; turn++) {
      await send(page, prompt);
      // A locator would search the page again and again, on the model's cores.
      await page.waitForFunction(() => document.querySelector('.turn[aria-busy=false]'), null, {
        polling: 1000,
        timeout: 300_000,
      });
      await button(page, 'New chat').click();
    }
    const { output_tokens, input_tokens, cached_tokens, ms } = (await callsIn(home)).at(-1);
    expect(cached_tokens).toBe(input_tokens - 1);
    return (output_tokens * 1000) / ms;
  };
  compare('Tokens written a second, in the window', '', [await rateOf(STORY[0]), bare.writing], {
    least: 0.9,
  });
  compare('The same, of text that is in the prompt', '', [await rateOf(COPY[0]), bare.copying], {
    least: 1.5,
  });

  // The command line uses the model that the window has loaded.
  const workers = ['poet', 'cook', 'guide'];
  const team = teamOf(1024, {
    agents: [
      { id: 'lead', abilities: [] },
      ...workers.map((id) => ({ id, description: `A ${id}.`, instructions: 'Answer in ten words.' })),
    ],
    edges: workers.map((to) => ({ from: 'lead', to, required: true })),
  });
  const request = 'I visit Lisbon. Give me one line of verse, one dish and one sight.';
  cli.write('four.yaml', stringify(team));
  await run(process.execPath, [CLI, 'run', join(cli.folder, 'four.yaml'), request], {
    cwd: join(path, '..'),
    env: { ...process.env, MUSTER_HOME: home },
  });
  const residentOf = (pid: number) =>
    Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
  const peak =
    (Math.max(
      ...descendantsOf(process.pid)
        .filter((pid) => existsSync(`/proc/${pid}`))
        .map(residentOf),
    ) *
      1024) /
    1e9;
  compare('The model’s memory, with four agents', 'GB', [peak, bare.megabytes / 1000], { most: 1.2 });

  const calls = await callsIn(home);
  const sum = (list: number[]) => list.reduce((all, one) => all + one, 0);
  const tasks = [...new Set(calls.map(({ task_id }) => task_id))];
  const longest = tasks.map((id) =>
    Math.max(...calls.map((one) => (one.task_id === id ? one.input_tokens : 0))),
  );
  const read = sum(calls.map((one) => one.input_tokens - one.cached_tokens));
  compare(
    'Prompt tokens read in that run',
    '',
    [read, sum(longest)],
    { most: 1 },
    'Each task’s longest prompt',
  );
  console.log(
    `${calls.length} calls had ${sum(calls.map((one) => one.input_tokens))} prompt tokens, of which ${read} were read.`,
  );
  console.log(
    `The library writes ${bare.together.toFixed(1)} tokens a second for four agents together, and ${bare.writing.toFixed(1)} for one.`,
  );
});
