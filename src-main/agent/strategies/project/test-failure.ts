// Reads a test run's output for the little that a small model needs of it.
import { isCodeFile } from '../../tools/file-names';

const MESSAGE_CHARS = 400;
const FIRST_OF_MESSAGE =
  /^\s*(?:E {3}|error:|[\w.]*(?:Error|Exception)\b.*:|\w*Error$|thread .* panicked|\S+_test\.go:\d+:)/;
const AFTER_MESSAGE = /^\s*(?:code:|stack:|at |[-=_]{9}|\.\.\.$|note:|Ran \d|FAIL|Traceback|\S+\.py:\d+:)/;
const PLACE = /File "([^"]+)", line (\d+)|((?:[A-Za-z]:)?[\w@./\\-]+\.\w+):(\d+)/g;
/** A Python trace comes before its message, and others after it. */
const FIRST_OF_TRACE = /^(?:Traceback|_{3,} .* _{3,}$)/;
const FIRST_OF_NEXT = /^\s*(?:not ok |ok \d|# Subtest|={9}|_{3,} .* _{3,}$|--- FAIL|FAIL |● )/;

export interface Failure {
  /** What the runner said of the first test that failed. */
  message: string;
  /** The lines in the workspace that its trace names. */
  places: { path: string; line: number }[];
  /** How many tests passed, if the runner said so. Fewer failures would be no progress where a file no longer loads. */
  passed: number;
}

function passedIn(output: string): number {
  const sumOf = (pattern: RegExp): number =>
    [...output.matchAll(pattern)].reduce((sum, match) => sum + Number(match.slice(1).find(Boolean)), 0);
  const ran = sumOf(/^Ran (\d+) test/gm);
  return ran > 0
    ? ran - sumOf(/\b(?:failures|errors)=(\d+)/g)
    : sumOf(/^[#ℹ] pass (\d+)|\b(\d+) pass(?:ed|ing)\b/gm);
}

/** Node shows two values as one diff, a line for each item. A small model reads the two values better. */
function withoutDiff(lines: string[]): string[] {
  const at = lines.findIndex((line) => line.startsWith('+ actual - expected'));
  const without = (sign: string): string =>
    lines
      .slice(at + 1)
      .flatMap((line) => (line.startsWith(sign) ? [] : line.replace(/^[+-]\s+/, '')))
      .join(' ');
  return at < 0 ? lines : [`${without('- ')} !== ${without('+ ')}`];
}

/** A failed comparison in words, since a small model mixes its sides up. The side that the test spells out is the right one. */
export function inWords({ message }: Failure, statement: string): string {
  const [, left, right] =
    /^(?:AssertionError: (?:\w+ differ: )?)?(.+) !==? (.+?)(?: within .*)?$/m.exec(message) ??
    /^(?:AssertionError: )?assert (.+) == (.+)$/m.exec(message) ??
    [];
  if (!left || !right) return message;
  const bare = (text: string): string => text.replace(/[\s"']/g, '');
  const isReversed = bare(statement).includes(`(${bare(left)},`) && !bare(statement).includes(bare(right));
  return `The code gives ${isReversed ? right : left}, but it must give ${isReversed ? left : right}.`;
}

export function readFailure(output: string, workspace: string): Failure {
  const lines = output.split(/\r?\n/).map((line) => line.slice(0, 500));
  const first = lines.findIndex((line) => FIRST_OF_MESSAGE.test(line));
  const upTo = (end: RegExp): number => {
    const at = lines.findIndex((line, place) => place > first && end.test(line));
    return at < 0 ? lines.length : at;
  };
  const said = (first < 0 ? lines.slice(-12) : lines.slice(first, upTo(AFTER_MESSAGE)))
    .map((line) => line.replace(/^\s*(?:E {3}|error: (?:\|-)?)/, '').trim())
    .filter((line) => line && !line.startsWith('? '));
  const message = withoutDiff(said).join('\n').slice(0, MESSAGE_CHARS);
  const start = lines.findLastIndex((line, at) => at < first && FIRST_OF_TRACE.test(line));
  const trace = first < 0 ? lines : lines.slice(start < 0 ? first : start, upTo(FIRST_OF_NEXT));
  const root = `${workspace.replaceAll('\\', '/')}/`;
  const places = [...trace.join('\n').replaceAll('\\', '/').replaceAll(root, ' ').matchAll(PLACE)].flatMap(
    (match) => {
      const [path = '', line] = match
        .slice(1)
        .filter(Boolean)
        .map((part) => part.trim());
      const isOwn = isCodeFile(path) && !/^\/|^[A-Za-z]:|node_modules|site-packages/.test(path);
      return isOwn ? { path, line: Number(line) } : [];
    },
  );
  return { message, places, passed: passedIn(output) };
}
