import { expect } from 'vitest';
import type { RunEvent } from '../../../src-main/protocol/events/events';
import type { EngineDriver } from '../../kit/engine-driver';
import { type Script, ask } from '../../kit/scripted-model';

export const TRIO = { agents: ['lead', 'worker', 'other'], edges: ['lead>worker'] };

export const responses = (results: string[]) => results.map((text) => JSON.parse(text).response).join(' + ');

/** The lead asks the worker once and reports what it hears. Everyone else says what they were asked. */
export const relay: Script = ({ agent, task, results }) => {
  if (agent !== 'lead') return `${agent} did "${task}"`;
  return results.length > 0 ? `Heard: ${responses(results)}` : [ask('worker', `Look up ${task}`)];
};

/** Waits until this many messages are held. */
export async function held(host: EngineDriver, run_id: string, count = 1) {
  await expect.poll(async () => (await host.state(run_id)).openHolds.size).toBe(count);
  return [...(await host.state(run_id)).openHolds].map((hold) => hold.held.message);
}

export const fatesIn = (events: RunEvent[]) =>
  events.flatMap((event) => (event.type === 'message_released' ? event.fate : []));
