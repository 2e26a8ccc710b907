import { type Feature, type Prefixed, withParts } from '../../feature';
import { networkCommands } from './commands';
import { Listeners } from './listeners';
import type { Parts } from './parts';
import { NetworkRecords } from './records';
import { RemoteAgent } from './remote-agent';

/** Agents that the engine does not start: standalone ones, and those invited from other machines. */
export function remoteAgents(given: Omit<Parts, 'records'>): Feature<Prefixed<'network'>> {
  const parts = { ...given, records: new NetworkRecords(given.home) };
  const network = new Listeners(parts);
  return {
    commands: withParts({ ...parts, network }, networkCommands),
    route: (name, input, here) => network.route(name, input, here),
    createInstance: (spec, host) => (spec.agent.remote ? new RemoteAgent(spec, host) : undefined),
    beforeTeamRemoval: (path) => network.forget(path),
    close: () => network.close(),
  };
}
