// Lays the whole team out afresh. A large team takes a while, so that is done off the page's thread.
import { moveNodes } from '../../../entities/team/fragments';
import {
  AGENT_SIZE,
  type Point,
  type Wiring,
  boxOfNote,
  freePlace,
  snapped,
} from '../../../entities/team/layout';
import { editTeam, teamPath, useTeam } from '../../../entities/team/store';

function layOutAside(wiring: Wiring): Promise<Point[]> {
  const worker = new Worker(new URL('./tidy-worker.ts', import.meta.url), { type: 'module' });
  return new Promise<Point[]>((resolve, reject) => {
    worker.addEventListener('message', ({ data }: MessageEvent<Point[]>) => resolve(data));
    worker.addEventListener('error', (event) => {
      event.preventDefault();
      reject(new Error(`The team could not be laid out. ${event.message ?? ''}`));
    });
    worker.postMessage(wiring);
  }).finally(() => worker.terminate());
}

/** Notes stay where they are, unless an agent now stands there. */
export async function tidy(): Promise<void> {
  const path = teamPath();
  const { agents, edges } = useTeam.getState().team;
  const places = (await layOutAside({ agents: agents.map(({ id }) => ({ id })), edges })).map(snapped);
  if (teamPath() !== path) return;
  editTeam((team) => {
    const taken = places.map((place) => ({ ...place, ...AGENT_SIZE }));
    const notes = new Map<number, Point>();
    for (const [index, note] of (team.sticky_notes ?? []).entries()) {
      const box = freePlace(boxOfNote(note), taken);
      taken.push(box);
      notes.set(index, box);
    }
    return moveNodes(team, {
      agents: new Map(places.map((place, at) => [agents[at]?.id ?? '', place])),
      notes,
    });
  });
}
