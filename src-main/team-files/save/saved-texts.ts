import { isDeepStrictEqual } from 'node:util';
import type { Team } from '../../protocol/team/team';
import { holdsAdded } from './returned';

const MOST_SAVES = 200;
const MOST_CHARS = 8 * 1024 * 1024;

export interface SavedText {
  team: Team;
  text: string;
}

/** The texts that one file has had, so that what comes back, as by undo, gets its comments back too. */
export class SavedTexts {
  private path = '';
  private saves: SavedText[] = [];
  /** How many of the last saves are an unbroken row of saves. Any other change to the file ends the row. */
  private unbroken = 0;

  /** The text that the file had when it last held `team`, if it holds `text` now and nobody else wrote to it since. */
  textOf(path: string, text: string, team: Team): string | undefined {
    if (!this.endsAt(path, text)) return undefined;
    return this.saves.slice(-this.unbroken).findLast((save) => isDeepStrictEqual(save.team, team))?.text;
  }

  /** The last text that held something which `after` puts back. */
  sourceOfReturned(path: string, before: Team, after: Team): SavedText | undefined {
    const holds = path === this.path ? holdsAdded(before, after) : undefined;
    return holds && this.saves.findLast(({ team }) => holds(team));
  }

  add(path: string, before: SavedText, after: SavedText): void {
    const goesOn = this.endsAt(path, before.text);
    const saves = goesOn ? this.saves : [...(path === this.path ? this.saves : []), before];
    const room = Math.min(MOST_SAVES, Math.ceil(MOST_CHARS / after.text.length));
    this.path = path;
    this.saves = [...saves.slice(-room), after];
    this.unbroken = goesOn ? this.unbroken + 1 : 2;
  }

  private endsAt(path: string, text: string): boolean {
    return path === this.path && this.saves.at(-1)?.text === text;
  }
}
