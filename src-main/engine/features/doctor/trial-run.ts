import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError, fail, refuseIf } from '../../../domain/problem';
import { RunState } from '../../../domain/run/run-state';
import { type Store, openStore } from '../../../journal/store';
import { type Agent, TEAM_VERSION } from '../../../protocol/team/team';
import { type Core, createCore } from '../../core';
import type { Feature } from '../../feature';
import { realPath } from '../../teams/teams';
import { privacy } from '../privacy';
import type { Parts } from './parts';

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
export async function trialRun<T>(parts: Parts, trial: Trial<T>): Promise<T | undefined> {
  const { agent, prompt, seconds, read } = trial;
  const home = realPath(await mkdtemp(join(tmpdir(), 'muster-doctor-')));
  let store: Store | undefined;
  let scratch: Core | undefined;
  try {
    store = openStore(home);
    const hooks: Feature[] = [];
    scratch = createCore(parts.shared, home, store, hooks);
    hooks.push(privacy(scratch));
    const { teams, starter, agents } = scratch;
    const name = 'Check-up';
    const team = await teams.create(name, {
      version: TEAM_VERSION,
      name,
      lead: agent.id,
      agents: [agent],
      edges: [],
    });
    const run = await starter.start({ team_path: team.path, prompt });
    const { state } = run;
    for (let waited = 0; waited < seconds * 1000; waited += POLL_MS) {
      refuseIf(run.broken);
      const value = read(state);
      if (value !== undefined) return value;
      if (state.finished?.error) throw new ProblemError(state.finished.error);
      if (parts.agents.closed) fail('cancelled', 'Muster is closing.');
      if (agents.instances().some((instance) => instance.entry().restarts > 0)) {
        const lines = agents.logOf(team.path, agent.id).map(({ text }) => text);
        const cause = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1);
        fail('agent_gone', `The agent's process ended by itself. ${cause}`);
      }
      await sleep(POLL_MS);
    }
    return undefined;
  } finally {
    await scratch?.close();
    store?.close();
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
