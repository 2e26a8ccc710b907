import { isDeepStrictEqual } from 'node:util';
import type { Team } from '../protocol/team';

const MOST_STEPS = 200;
const MOST_CHARS = 8 * 1024 * 1024;

interface Step {
  team: Team;
  text: string;
}

/**
 * The texts that one file has had in an unbroken row of saves. A team that comes back, as by undo, gets its old text
 * back, and with it the comments on what was deleted. Any other change to the file ends the row, so it is never undone.
 */
export class Trail {
  private path = '';
  private steps: Step[] = [];

  /** The text that the file had when it last held `team`, if it holds `text` now. */
  textOf(path: string, text: string, team: Team): string | undefined {
    if (!this.endsAt(path, text)) return undefined;
    return this.steps.findLast((step) => isDeepStrictEqual(step.team, team))?.text;
  }

  add(path: string, before: Step, after: Step): void {
    const steps = this.endsAt(path, before.text) ? this.steps : [before];
    const room = Math.min(MOST_STEPS, Math.ceil(MOST_CHARS / after.text.length));
    this.path = path;
    this.steps = [...steps.slice(-room), after];
  }

  private endsAt(path: string, text: string): boolean {
    return path === this.path && this.steps.at(-1)?.text === text;
  }
}
