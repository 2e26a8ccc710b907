// A remote agent fills a place in the team, and the engine starts no process for it. It runs the same loop and makes
// the same calls, but adds its own model and skills to each brief. So no secret crosses, and the rules cannot tell the
// difference. Such agents come in through a ROUTER for each team, with CURVE. Frames are numbered and resent, so a cut
// link ends no session, and needs no recovery.
//
// Only one host can have a team's port. The others attach to it with the user's own key, hear its streamed text there,
// and pass it the commands that need the remote agents.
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
