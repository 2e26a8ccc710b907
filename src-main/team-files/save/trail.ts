import { isDeepStrictEqual } from 'node:util';
import type { Team } from '../../protocol/team/team';
import { holdsAdded } from './returned';

const MOST_STEPS = 200;
const MOST_CHARS = 8 * 1024 * 1024;

export interface Step {
  team: Team;
  text: string;
}

/** The texts that one file has had, so that what comes back, as by undo, gets its comments back too. */
export class Trail {
  private path = '';
  private steps: Step[] = [];
  /** How many of the last steps are an unbroken row of saves. Any other change to the file ends the row. */
  private unbroken = 0;

  /** The text that the file had when it last held `team`, if it holds `text` now and nobody else wrote to it since. */
  textOf(path: string, text: string, team: Team): string | undefined {
    if (!this.endsAt(path, text)) return undefined;
    return this.steps.slice(-this.unbroken).findLast((step) => isDeepStrictEqual(step.team, team))?.text;
  }

  /** The last text that held something which `after` puts back. */
  sourceOfReturned(path: string, before: Team, after: Team): Step | undefined {
    const holds = path === this.path ? holdsAdded(before, after) : undefined;
    return holds && this.steps.findLast(({ team }) => holds(team));
  }

  add(path: string, before: Step, after: Step): void {
    const goesOn = this.endsAt(path, before.text);
    const steps = goesOn ? this.steps : [...(path === this.path ? this.steps : []), before];
    const room = Math.min(MOST_STEPS, Math.ceil(MOST_CHARS / after.text.length));
    this.path = path;
    this.steps = [...steps.slice(-room), after];
    this.unbroken = goesOn ? this.unbroken + 1 : 2;
  }

  private endsAt(path: string, text: string): boolean {
    return path === this.path && this.steps.at(-1)?.text === text;
  }
}
