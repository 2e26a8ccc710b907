// Finds the code that a request or a failed test is about, through the agent's own skills and with no model.
import { indentOf } from '../../../domain/files/indent';
import { asText } from '../../../domain/messages';
import type { StepOutcome } from '../../../protocol/events/step';
import { READ_DOCUMENT } from '../../../protocol/team/skill';
import { isCodeFile } from '../../tools/file-names';
import { TEST_FILE } from '../../tools/protected-tests';
import type { Toolbox } from '../../tools/toolbox';
import { blockAt, definitionPattern, definitionsIn, isClass, namesInCode, reindented } from './definitions';
import type { Failure } from './test-failure';

const MOST = { names: 40, ofOneName: 2, definitions: 6, chars: 2000, depth: 3, testLines: 10 };
/** A longer definition would take a small model minutes to write again. */
const WINDOW_LINES = 60;
const END_LINES = 20;
/** In other languages, a function stands inside a class. */
const ENDS_IN_FUNCTIONS = /\.(py|[cm]?[jt]sx?|go|rs)$/i;
const CONSTRUCTORS = ['__init__', 'constructor', 'initialize'];

export interface Code {
  path: string;
  name: string;
  text: string;
}

const textOf = (outcome: StepOutcome): string => (outcome.kind === 'result' ? asText(outcome.result) : '');

export class CodeFinder {
  /** The names that the project was found to define. */
  readonly defined = new Set<string>();
  private steps = 0;

  constructor(private readonly toolbox: Toolbox) {}

  call(name: string, given: object): Promise<StepOutcome> {
    return this.toolbox.runUnasked(`r${this.steps++}`, { name, arguments: given });
  }

  async lines(path: string, from_line: number, to_line: number): Promise<string[]> {
    const numbered = textOf(await this.call(READ_DOCUMENT, { path, from_line, to_line }));
    return numbered.split('\n').flatMap((line) => /^\d+\t(.*)$/s.exec(line)?.[1] ?? []);
  }

  /** The failed test, from its first line to the end of the statement that failed. */
  async testAt({ places }: Failure): Promise<{ path: string; text: string; statement: string } | undefined> {
    const place = places.find(({ path }) => TEST_FILE.test(path));
    if (!place) return undefined;
    const from = Math.max(1, place.line - MOST.testLines);
    const lines = await this.lines(place.path, from, place.line + MOST.testLines);
    const at = place.line - from;
    const { length: depth } = indentOf(lines[at] ?? '');
    const head = lines.findLastIndex(
      (line, above) => above < at && line.trim() && indentOf(line).length < depth,
    );
    const text = [...lines.slice(depth === 0 ? at : Math.max(0, head), at), ...blockAt(lines, at)].join('\n');
    return { path: place.path, text: reindented(text, ''), statement: blockAt(lines, at).join('\n') };
  }

  /** The functions that the trace passes through. */
  async inTrace({ places }: Failure): Promise<Code[]> {
    const found: Code[] = [];
    for (const { path, line } of places.filter((place) => !TEST_FILE.test(place.path)).slice(0, MOST.depth)) {
      const from = Math.max(1, line - WINDOW_LINES);
      const inner = definitionsIn(await this.lines(path, from, line + WINDOW_LINES)).findLast(
        ({ at, text }) => at <= line - from && line - from < at + text.split('\n').length,
      );
      if (inner && !isClass(inner)) found.push({ path, name: inner.name, text: inner.text });
    }
    return found;
  }

  /** The file's last lines, after which a function can stand. None, if the project has `name` already. */
  async endOf(path: string, name: string): Promise<Code | undefined> {
    if (!ENDS_IN_FUNCTIONS.test(path)) return undefined;
    await this.named([name], path);
    if (this.defined.has(name)) return undefined;
    const first = textOf(await this.call(READ_DOCUMENT, { path, from_line: 1, to_line: 1 }));
    const count = Number(/\[Lines \d+-\d+ of (\d+)\.[^\n]*$/.exec(first)?.[1]);
    if (!count) return undefined;
    const from = Math.max(1, count - END_LINES + 1);
    const lines = await this.lines(path, from, count);
    const isWhole = lines.length === count - from + 1 && lines.every((line) => line.length < MOST.chars);
    return isWhole ? { path, name: '', text: lines.join('\n').trimEnd() } : undefined;
  }

  /** `first`, then what `names` stand for, then what those use, as far as there is room. The likeliest stand first. `hints` may name their files. */
  async around(first: Code[], names: string[], hints: string): Promise<Code[]> {
    const found: Code[] = [];
    const keep = (code: Code): boolean => {
      const isNew = !found.some(
        ({ path, text }) => path === code.path && (text.includes(code.text) || code.text.includes(text)),
      );
      const chars = found.reduce((sum, { text }) => sum + text.length, code.text.length);
      return isNew && chars <= MOST.chars && found.length < MOST.definitions && found.push(code) > 0;
    };
    const asked = new Set(first.map(({ name }) => name));
    let wanted = [...names, ...first.filter(keep).flatMap(({ text }) => namesInCode(text))];
    for (let depth = 0; depth < MOST.depth && found.length < MOST.definitions; depth++) {
      const fresh = [...new Set(wanted)].filter((name) => !asked.has(name)).slice(0, MOST.names);
      for (const name of fresh) asked.add(name);
      const near = [hints, ...found.map(({ path }) => path)].join(' ');
      wanted = (await this.named(fresh, near)).filter(keep).flatMap(({ text }) => namesInCode(text));
    }
    const isConstructor = ({ name }: Code): number => Number(CONSTRUCTORS.includes(name));
    return found.toSorted((a, b) => isConstructor(a) - isConstructor(b));
  }

  private async named(names: string[], hints: string): Promise<Code[]> {
    if (names.length === 0) return [];
    const query = `(?-i)${definitionPattern(names.join('|'))}`;
    const hits = [
      ...textOf(await this.call('search_files', { query, regex: true })).matchAll(/^(.+?):(\d+): (.*)/gm),
    ]
      .map(([, path = '', line, text = '']) => ({
        path,
        line: Number(line),
        name: definitionsIn([text])[0]?.name,
      }))
      .filter(({ path }) => isCodeFile(path) && !TEST_FILE.test(path));
    const isHinted = ({ path }: { path: string }): boolean =>
      hints.includes(path.replace(/^.*\/|\.\w+$/g, ''));
    const chosen = names.flatMap((name) => {
      const own = hits.filter((hit) => hit.name === name);
      if (own.length > 0) this.defined.add(name);
      const likely = own.some(isHinted) ? own.filter(isHinted) : own;
      // A name that is defined in many places points to none of them.
      return likely.length <= MOST.ofOneName ? likely : [];
    });
    const found: Code[] = [];
    for (const { path, line } of chosen.slice(0, MOST.definitions)) {
      const [whole, ...later] = definitionsIn(await this.lines(path, line, line + WINDOW_LINES));
      const members = later.filter(({ text }) => whole?.text.includes(text));
      // A class's methods are found by their own names.
      const part =
        whole && isClass(whole) && members[0]
          ? members.find(({ name }) => CONSTRUCTORS.includes(name))
          : whole;
      if (part && part.at + part.text.split('\n').length <= WINDOW_LINES)
        found.push({ path, name: part.name, text: part.text });
    }
    return found;
  }
}
