// `muster batch`, as a user runs it: its memory over many rows, and its rate over a pool of servers. Linux only.
//
// One agent with an `output` calls scripted Ollama servers. For the rate, each takes one call of 200 ms at a time and
// gets 100 rows, and the clock runs from the first call to the last reply. Memory is PSS. Each figure is one sample.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { type CliDriver, cliDriver, jsonLines } from '../e2e/kit/cli-driver';
import { type Script, startModel } from '../e2e/kit/scripted-model';
import { teamFrom } from '../e2e/kit/team-builder';
import { childrenOf, processorTimeOf, pssOf, sum } from './table/processes';

const ROWS = Number(process.env.ROWS ?? 10_000);
const REPLY_MS = 200;
const ROWS_A_SERVER = 100;
const OUTPUT = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };

const echo: Script = ({ task }) => `{"n": ${/\d+/.exec(task)}}`;

async function startBatch(cli: CliDriver, rows: number, servers: number, script: Script) {
  const models = await Promise.all(Array.from({ length: servers }, () => startModel(script)));
  for (const model of models) onTestFinished(() => model.close());
  const [base_url, ...pool] = models.map(({ url }) => url);
  const team = teamFrom({
    agents: [{ id: 'a', output: OUTPUT }],
    model: { name: 'scripted', base_url, pool },
  });
  cli.write('team.yaml', stringify(team));
  const lines = Array.from(
    { length: rows },
    (_, at) => `${at + 1},${'Some words of a ticket. '.repeat(8)}\n`,
  );
  cli.write('rows.csv', `n,text\n${lines.join('')}`);
  return cli.start('batch', 'team.yaml', 'rows.csv', '--prompt', 'Row {n}: {text}', '--out', 'out.jsonl');
}

function expectEveryRow(cli: CliDriver, rows: number): void {
  const lines = jsonLines(readFileSync(join(cli.folder, 'out.jsonl'), 'utf8'));
  expect(lines.map(({ output }) => output.n)).toEqual(Array.from({ length: rows }, (_, at) => at + 1));
}

test('memory over many rows', { timeout: 1_800_000 }, async () => {
  const cli = cliDriver();
  const samples: string[] = [];
  let calls = 0;
  const began = performance.now();
  const batch = await startBatch(cli, ROWS, 1, (call) => {
    const pid = batch.child.pid!;
    if (++calls % (ROWS / 10) === 0) {
      const [engine, agents] = [pssOf(pid), sum(childrenOf(pid).map(pssOf))].map(Math.round);
      const seconds = Math.round((performance.now() - began) / 1000);
      samples.push(`Row ${calls}, at ${seconds} s: engine ${engine} MB, agent ${agents} MB`);
    }
    return echo(call);
  });
  expect((await batch.ended).code).toBe(0);
  expectEveryRow(cli, ROWS);
  expect(calls).toBe(ROWS);
  console.log(samples.join('\n'));
});

/** Rows a second, from the first call's arrival to the last one's answer. Each server takes one call at a time. */
async function rateOver(servers: number): Promise<number> {
  const cli = cliDriver();
  const rows = servers * ROWS_A_SERVER;
  let [first, last, calls] = [0, 0, 0];
  const batch = await startBatch(cli, rows, servers, async (call) => {
    first ||= performance.now();
    if (++calls === rows) {
      const pid = batch.child.pid!;
      const [engine, agent] = [[pid], childrenOf(pid)].map((pids) =>
        (sum(pids.map(processorTimeOf)) / rows).toFixed(1),
      );
      console.log(`Processor time for a row, start included: engine ${engine} ms, agent ${agent} ms`);
    }
    await sleep(REPLY_MS);
    last = performance.now();
    return echo(call);
  });
  expect((await batch.ended).code).toBe(0);
  expectEveryRow(cli, rows);
  return (rows / (last - first)) * 1000;
}

test('the rate over a pool of eight', { timeout: 600_000 }, async () => {
  const [one, eight] = [await rateOver(1), await rateOver(8)];
  console.log(
    `One server: ${one.toFixed(2)} rows/s. Eight: ${eight.toFixed(2)} rows/s, ${(eight / one).toFixed(2)} times as many`,
  );
});
