import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError, fail } from '../../../domain/problem';
import { RunState } from '../../../domain/run/run-state';
import { type Store, openStore } from '../../../journal/store';
import { type Agent, TEAM_VERSION } from '../../../protocol/team/team';
import type { Context } from '../../feature';
import type { ActiveRuns } from '../../runs/active-runs';
import { runCommands } from '../../runs/commands';
import { Teams, realPath } from '../../teams/teams';

const POLL_MS = 25;

interface Trial<T> {
  agent: Agent;
  prompt: string;
  seconds: number;
  /** Gives a value as soon as the run has shown enough. */
  read(state: RunState): T | undefined;
}

/**
 * Runs a team of one as any team is run: in a process of its own, over this host's bus, with this host's secrets
 * and models. Only the journal is a scratch one, so that the user's runs do not list it. Undefined if time ran out.
 */
export async function trialRun<T>(context: Context, trial: Trial<T>): Promise<T | undefined> {
  const { agent, prompt, seconds, read } = trial;
  const home = realPath(await mkdtemp(join(tmpdir(), 'muster-doctor-')));
  let store: Store | undefined;
  let runtime: ActiveRuns | undefined;
  try {
    store = openStore(home);
    const teams = new Teams(home, store.preferences);
    runtime = context.runtime.beside(store, teams);
    const name = 'Check-up';
    const team = await teams.create(name, {
      version: TEAM_VERSION,
      name,
      lead: agent.id,
      agents: [agent],
      edges: [],
    });
    const scratch = { ...context, home, store, teams, runtime };
    const { run_id } = await runCommands['run.start'](scratch, { team_path: team.path, prompt });
    for (let waited = 0; waited < seconds * 1000; waited += POLL_MS) {
      const state = RunState.from(store.journal.events(run_id));
      const value = read(state);
      if (value !== undefined) return value;
      if (state.finished?.error) throw new ProblemError(state.finished.error);
      if (context.runtime.crew.closed) fail('cancelled', 'Muster is closing.');
      if (runtime.crew.members().some((member) => member.entry().restarts > 0)) {
        const lines = runtime.logs.of(team.path, agent.id).map(({ text }) => text);
        const cause = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1);
        fail('agent_gone', `The agent's process ended by itself. ${cause}`);
      }
      await sleep(POLL_MS);
    }
    return undefined;
  } finally {
    await runtime?.close();
    store?.close();
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
