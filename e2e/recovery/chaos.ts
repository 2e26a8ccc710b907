// Runs a team through the CLI, again and again, while its agents and its engine are killed. The seed fixes the
// choice of victims and delays; what each kill cuts short also depends on the machine.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { apiOver } from '../../src-main/domain/api';
import { createEngine } from '../../src-main/engine/engine';
import type { RunEvent } from '../../src-main/protocol/events/events';
import { cliWithTeam } from '../kit/cli-driver';
import { expectEveryRequestEndedOnce } from '../kit/events';
import { BUILD, ROOT } from '../kit/paths';
import { pidsWith } from '../kit/processes';
import { type Script, ask, call } from '../kit/scripted-model';

const WORKERS = ['w1', 'w2', 'w3'];
const JOBS = [1, 2, 3].flatMap((round) => WORKERS.map((worker) => `${worker}-job${round}`));
/** A fifth death on one task fails it, by design. */
const KILLS_OF_AN_AGENT_IN_A_RUN = 4;

const TEAM = {
  lead: 'pm',
  limits: { max_rounds: 100 },
  agents: [{ id: 'pm' }, ...WORKERS.map((id) => ({ id, skills: ['append'] }))],
  edges: WORKERS.map((to) => ({ from: 'pm', to })),
};

const APPEND = `import { appendFileSync } from 'node:fs';
  import { setTimeout as sleep } from 'node:timers/promises';
  export default { name: 'append', description: '.', effect: 'write',
    parameters: { type: 'object', properties: { line: { type: 'string' } } },
    async execute({ line }) { await sleep(40); appendFileSync('log.txt', line + '\\n'); await sleep(40); return line; } };`;

/** The answer has each job's result, and each word from the user that the lead has read. */
const script: Script = async ({ agent, task, results, prompt }) => {
  await sleep(40);
  if (agent !== 'pm') return results[0] ?? [call('append', { line: task })];
  const next = JOBS.slice(results.length, results.length + WORKERS.length);
  if (next.length > 0) return next.map((job, at) => ask(WORKERS[at]!, job));
  return [
    ...results.map((result) => JSON.parse(result).response),
    ...(prompt.match(/(?<=The user adds\] )\S+/g) ?? []),
  ].join(' ');
};

const blow = fc.record({
  victim: fc.constantFrom('engine', 'engine', 'pm', ...WORKERS),
  /** With none to wait for, a kill may land while processes start. */
  afterCalls: fc.constantFrom(0, 1, 1, 2, 3),
  afterMs: fc.integer({ min: 0, max: 200 }),
  withWord: fc.boolean(),
});

/** Every call that reaches the model follows a recorded start, and no step starts again once it has finished. */
function expectNoFinishedCallRepeated(events: RunEvent[], modelCalls: number) {
  const finished = new Set<string>();
  let started = 0;
  for (const event of events) {
    if (event.type === 'step_finished') finished.add(`${event.task_id} ${event.step_id}`);
    if (event.type !== 'step_started') continue;
    expect(finished).not.toContain(`${event.task_id} ${event.step_id}`);
    started += Number(event.input.kind === 'model');
  }
  expect(modelCalls).toBeLessThanOrEqual(started);
}

export async function chaos(kills: number, seed: number) {
  const cli = await cliWithTeam(script, TEAM);
  const { folder, model } = cli;
  const log = join(cli.workspace, 'log.txt');
  mkdirSync(join(folder, 'skills'));
  cli.write('skills/append.js', APPEND);
  // With a build of its own, every process of this test has the folder in its command line, and no other does.
  const build = join(folder, 'out', 'main');
  cpSync(BUILD, build, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  cli.write('package.json', '{ "type": "module" }');
  const person = await createEngine({ home: cli.home, buildFolder: BUILD });
  onTestFinished(() => person.close());
  const api = apiOver(person);

  const blows = fc.sample(blow, { seed, numRuns: kills * 20, unbiased: true });
  const tally = {
    runs: 0,
    engineKills: 0,
    agentKills: 0,
    unknownOutcomes: 0,
    words: 0,
    messages: 0,
    effects: 0,
  };
  const killsLeft = () => kills - tally.engineKills - tally.agentKills;
  const lines = () => readFileSync(log, 'utf8').split('\n').filter(Boolean);

  function killAgent(id: string): boolean {
    const [pid] = pidsWith(`${join(build, 'agent.js')} --agent=${id}`);
    try {
      return pid !== undefined && process.kill(pid, 'SIGKILL');
    } catch {
      return false;
    }
  }

  /** Runs one command, and strikes until it has ended. Gives its exit code. */
  async function harry(args: string[], run: { id: string; words: string[]; struck: string[] }) {
    const command = cli.launch(process.execPath, [join(build, 'cli.js'), ...args, '--allow', 'append']);
    const isUp = () => command.child.exitCode === null && command.child.signalCode === null;
    run.id ||= await command.shows('stderr', /^Run (\S+)$/m);
    while (isUp() && killsLeft() > 0) {
      const { victim, afterCalls, afterMs, withWord } = blows.shift()!;
      const calls = model.calls.length + afterCalls;
      while (isUp() && model.calls.length < calls) await sleep(2);
      const text = `word${run.words.length}`;
      const isRunning = withWord && (await api.call('run.get', { run_id: run.id })).status === 'running';
      if (isRunning && (await person.invoke('run.interject', { run_id: run.id, text })).ok)
        run.words.push(text);
      await sleep(afterMs);
      if (victim === 'engine') {
        if (isUp()) command.child.kill('SIGKILL');
        await command.ended;
        tally.engineKills += Number(command.child.signalCode === 'SIGKILL');
      } else if (
        run.struck.filter((id) => id === victim).length < KILLS_OF_AN_AGENT_IN_A_RUN &&
        killAgent(victim)
      ) {
        run.struck.push(victim);
        tally.agentKills += 1;
      }
    }
    const { code, stderr } = await command.ended;
    expect([null, 0, 3], stderr).toContain(code);
    await expect.poll(() => pidsWith(build), { message: 'orphans' }).toEqual([]);
    return code;
  }

  while (killsLeft() > 0) {
    writeFileSync(log, '');
    model.calls.length = 0;
    const run = { id: '', words: [], struck: [] };
    for (let args = ['run', 'team.yaml', 'Go.']; (await harry(args, run)) !== 0; args = ['resume', run.id]) {
      // A person looks at the file to learn what a cut-off call did.
      for (const { approval_id, kind, preview } of await api.call('approval.list', {})) {
        expect(kind).toBe('unknown_outcome');
        const { line } = JSON.parse(preview.body);
        await api.call('approval.respond', {
          approval_id,
          decision: lines().includes(line) ? 'supply' : 'retry',
          supplied: line,
        });
        tally.unknownOutcomes += 1;
      }
    }
    const events = await api.call('run.events', { run_id: run.id, after: 0 });
    expect((await api.call('run.get', { run_id: run.id })).answer).toBe([...JOBS, ...run.words].join(' '));
    expect(lines().toSorted()).toEqual(JOBS.toSorted());
    expectEveryRequestEndedOnce(events);
    expectNoFinishedCallRepeated(events, model.calls.length);
    tally.runs += 1;
    tally.words += run.words.length;
    tally.messages += events.filter(({ type }) => type === 'message').length;
    tally.effects += JOBS.length;
  }
  return tally;
}
