// Reads a test run's output for the little that a small model needs of it.
import { isCodeFile } from './definitions';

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
  /** How many tests failed, if the runner said so. */
  count: number;
}

function countIn(output: string): number {
  const counts = [
    ...output.matchAll(/\b(?:failures|errors)=(\d+)|^\W+fail (\d+)|\b(\d+) (?:failed|failing|errors?\b)/gm),
  ];
  return counts.length > 0
    ? counts.reduce((sum, match) => sum + Number(match.slice(1).find(Boolean)), 0)
    : Infinity;
}

export function readFailure(output: string, workspace: string): Failure {
  const lines = output.split(/\r?\n/).map((line) => line.slice(0, 500));
  const first = lines.findIndex((line) => FIRST_OF_MESSAGE.test(line));
  const upTo = (end: RegExp): number => {
    const at = lines.findIndex((line, place) => place > first && end.test(line));
    return at < 0 ? lines.length : at;
  };
  const message = (first < 0 ? lines.slice(-12) : lines.slice(first, upTo(AFTER_MESSAGE)))
    .map((line) => line.replace(/^\s*(?:E {3}|error: (?:\|-)?)/, '').trim())
    .filter((line) => line && !line.startsWith('? '))
    .join('\n')
    .slice(0, MESSAGE_CHARS);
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
  return { message, places, count: countIn(output) };
}
