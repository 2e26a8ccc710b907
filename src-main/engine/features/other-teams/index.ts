// An agent outside the team has a stand-in inside it, so edges, the debugger, checks and recovery need no rule of their
// own for it. Every such call is A2A. One to another of the user's teams goes to an inner listener on loopback, so that
// there is one way in and one check of tokens. The engine signs each token, and a stand-in never holds a Muster key. On
// the serving side a task is a run, read from the journal at each request, so the SDK's task store and executor are not
// used.
import { fail } from '../../../domain/problem';
import { CALLER_CHAT_PREFIX } from '../../../protocol/frames/outside';
import { type Feature, withParts } from '../../feature';
import { AssignedTask } from '../../runs/assigned-task';
import { standInCalls } from './calls';
import { otherTeamsCommands } from './commands';
import { Directory } from './directory';
import { findOutsider, publicListings } from './joining';
import { OutboundCalls } from './outbound';
import type { Parts } from './parts';
import { Publications } from './publications';

/** Calls between teams: finding agents outside a team, asking them over A2A, and publishing a team to others. */
export function otherTeams(parts: Parts) {
  const directory = new Directory(parts.teams, parts.secrets);
  const publications = new Publications(parts);
  const outbound = new OutboundCalls(parts, directory, publications);
  const feature: Feature<keyof typeof otherTeamsCommands> = {
    commands: withParts({ ...parts, directory, publications }, otherTeamsCommands),
    calls: standInCalls(outbound),
    findReceiver: (assigned, name, unknown) => findOutsider(assigned, directory, name, unknown),
    committed: (run, events) => outbound.committed(run, events),
    async beforeStart(_, { chat_id, arrival }) {
      // Its next task would be told all that was said there.
      if (!arrival && chat_id.startsWith(CALLER_CHAT_PREFIX))
        fail('bad_input', 'That chat belongs to a caller outside the team.', { hint: 'Start a new one.' });
    },
    beforeTeamRemoval: (path) => publications.unpublish(path),
    close: () => outbound.close().then(() => publications.close()),
  };
  return { ...feature, publicListings: (assigned: AssignedTask) => publicListings(assigned, directory) };
}
