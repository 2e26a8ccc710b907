// One call's access to the team's local-only files. The engine decides, since it knows who would get their text.
import { join } from 'node:path';
import { fail } from '../../domain/problem';
import type { LocalPaths } from '../../protocol/team/skill';
import type { Bounds } from '../bounds';
import type { Place } from '../names';
import { shownPath } from '../paths';
import { type Matcher, matcherOf } from './local-paths';

/** Gives the reason if the file may not be read. Otherwise the run is known to hold its text from then on. */
export type AskToRead = (path: string) => Promise<string | null>;

export class LocalOnly {
  private refusal?: Promise<string | null>;

  private constructor(
    private readonly bounds: Bounds,
    private readonly matches: Matcher,
    private readonly written: Set<string>,
    private readonly ask: AskToRead,
  ) {}

  /** `written` are the files that were made from their text. */
  static async of(
    bounds: Bounds,
    rules: LocalPaths[],
    written: string[],
    ask: AskToRead,
  ): Promise<LocalOnly> {
    return new LocalOnly(bounds, await matcherOf(rules), new Set(written), ask);
  }

  /** Takes an absolute path. The rules are those of the real folder, also in a copy. */
  covers(path: string): boolean {
    const { root, copiedFrom } = this.bounds;
    const original = copiedFrom ? join(copiedFrom, shownPath(path, root)) : path;
    return this.written.has(path) || this.written.has(original) || this.matches(original);
  }

  whyNot(path: string): Promise<string | null> {
    return (this.refusal ??= this.ask(path));
  }

  async require({ named, real, path }: Place): Promise<void> {
    const reason = (this.covers(real) || this.covers(named)) && (await this.whyNot(path));
    if (reason) fail('withheld', `${path} is local only, and is left out because ${reason}.`);
  }
}
