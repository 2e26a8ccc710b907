// Gives an item to the built command line, as a user would.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { z } from 'zod';
import type { Team } from '../../src-main/protocol/team/team';
import type { Attempt, Call, Item, Setting, ToolStep } from '../item';
import { type Ended, runProgram } from '../program';
import { readTrace } from '../trace';
import { canvasTeam, placeTeam, soloTeam } from './team-file';

const Problem = z.object({ code: z.string(), message: z.string() });
const Printed = z.object({
  status: z.string(),
  answer: z.string().nullable(),
  error: Problem.nullish(),
  warnings: z.array(Problem).default([]),
});
const Runs = z.array(z.object({ run_id: z.string(), started_at: z.number() }));

function muster(
  { cli, folder, ollama, services }: Setting,
  args: string[],
  signal?: AbortSignal,
): Promise<Ended> {
  const proxies = { http_proxy: services, https_proxy: services, no_proxy: '127.0.0.1,localhost' };
  const env = {
    ...process.env,
    ...proxies,
    ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toUpperCase(), value])),
    MUSTER_HOME: join(folder, 'home'),
    OLLAMA_HOST: ollama ?? services,
  };
  return runProgram([process.execPath, cli, ...args], { cwd: folder, env, signal });
}

async function outputOf(setting: Setting, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await muster(setting, args);
  if (code !== 0) throw new Error(`muster ${args.join(' ')} failed: ${stderr}`);
  return stdout;
}

async function writeTeam(item: Item, setting: Setting, solo: boolean): Promise<string> {
  const path = join(setting.folder, 'eval.team.yaml');
  if (typeof item.team === 'string') await outputOf(setting, 'new', item.team, '--out', path);
  const made =
    typeof item.team === 'string' ? (parse(await readFile(path, 'utf8')) as Team) : canvasTeam(item.team);
  const team = placeTeam(solo ? soloTeam(made, item) : made, item, setting);
  await writeFile(path, stringify(team));
  const fetches = team.agents.some(({ skills }) => skills?.includes('fetch_url'));
  if (fetches && !(await outputOf(setting, 'skills', path, '--json')).includes('only_allowed_hosts')) {
    throw new Error(
      'In this build, fetch_url cannot be held to loopback. Build again, or name a newer --cli.',
    );
  }
  return path;
}

async function traceOf(setting: Setting): Promise<string> {
  const runs = Runs.parse(JSON.parse(await outputOf(setting, 'runs', '--json')));
  let lines = '';
  for (const { run_id } of runs.sort((a, b) => a.started_at - b.started_at)) {
    lines += await outputOf(setting, 'trace', run_id, '--format', 'events');
  }
  return lines;
}

/** A call that Muster refused never reaches the server, and is the first all the same. */
function firstCallOf({ tools = [] }: Item, steps: ToolStep[], received: Call | undefined): Call | undefined {
  const first = steps.find((step) => tools.some(({ name }) => name === step.name));
  return first?.error?.code === 'invalid_call' ? first : received;
}

export async function askMuster(item: Item, setting: Setting, solo: boolean): Promise<Attempt> {
  await outputOf(
    setting,
    'models',
    'use',
    setting.model,
    '--provider',
    setting.ollama ? 'ollama' : 'embedded',
  );
  const team = await writeTeam(item, setting, solo);
  const called = new AbortController();
  let received: Call | undefined;
  void setting.firstCall.then((call) => {
    received = call;
    called.abort();
  });
  const signal = AbortSignal.any([setting.signal, called.signal]);

  const [answers, warnings]: [string[], string[]] = [[], []];
  let [status, seconds, failure] = ['completed', 0, ''];
  for (const [index, turn] of item.turns.entries()) {
    const options = ['--json', '--allow', '*', ...(index > 0 ? ['--continue'] : [])];
    const ended = await muster(setting, ['run', ...options, '--', team, turn], signal);
    seconds += ended.seconds;
    if (signal.aborted) status = received ? 'stopped' : 'timed_out';
    else if (ended.code === 2 || !ended.stdout)
      throw new Error(`The run did not start: ${ended.stderr}${ended.stdout}`);
    else {
      const printed = Printed.parse(JSON.parse(ended.stdout));
      status = printed.status;
      if (printed.answer !== null) answers.push(printed.answer);
      warnings.push(...printed.warnings.map(({ code }) => code));
      if (printed.error) failure = `\n## The run's error\n${printed.error.code}: ${printed.error.message}\n`;
    }
    if (status !== 'completed') break;
  }
  const traced = readTrace(await traceOf(setting));
  const firstCall = firstCallOf(item, traced.steps, received);
  return {
    ...traced,
    transcript: traced.transcript + failure,
    status,
    answers,
    warnings,
    seconds,
    firstCall,
  };
}
