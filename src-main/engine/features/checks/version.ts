import { derivedId } from '../../../bus/ids';
import type { PinnedTeam } from '../../runs/start';
import type { Parts } from './parts';

const LOOKS = new Set(['position', 'color', 'icon', 'sticky_notes']);
const CHARS = 8;

/** Names all that could change a run of the team. */
export async function versionOf({ store }: Parts, { team }: PinnedTeam): Promise<string> {
  const setup = JSON.stringify([team, store.preferences.settings().default_model], (key, value: unknown) =>
    LOOKS.has(key) ? undefined : value,
  );
  return derivedId(setup).slice(0, CHARS);
}
