// A small model that has saved code goes on to tell how it tested it, whether or not anything ran.
import { basename } from 'node:path';
import { type Done, filesOf } from '../../tools/progress';
import { succeeded } from '../../tools/results';
import type { TaskParts } from '../strategy';
import { pathIn } from './long-argument';

const FILE_SKILLS = ['write_file', 'edit_file', 'read_document'];
const CODE = /\.(py|[cm]?[jt]s|[jt]sx|sh|go|rs|java|c|cpp|cs|rb|php|sql)$/i;
const TELLS_OF_A_RUN =
  /\b(I|we)(['’]ve| have| also| then)* (tested|ran|run|executed|verified|confirmed)\b|\b(was|were|been) (\w+ly )?(tested|run|executed|verified)\b|\b(tests?|assertions?|it) (\w+ )?passe[sd]\b|\b(tests|assertions) pass\b|\bpasse[sd] (\w+ ){0,3}(test|assertion)/i;
const DENIES = /\b(not|never|no)\b|n['’]t\b/i;

/** Whether the task saved code and did nothing else, so that no result can have told of a run. */
export function hasOnlySavedCode({ toolbox, verifier }: TaskParts): boolean {
  const { calls } = toolbox.progress;
  const saved = calls.flatMap(filesOf);
  const isOnSaved = ({ name, skill, outcome, arguments: given }: Done): boolean =>
    skill?.source === 'builtin' &&
    FILE_SKILLS.includes(name) &&
    (!succeeded(outcome) || saved.some((path) => basename(path) === basename(pathIn(Object(given)))));
  return !verifier && saved.length > 0 && saved.every((path) => CODE.test(path)) && calls.every(isOnSaved);
}

/** The rest of the line goes too, since it tells what came of the run. */
function upToARun(line: string): string {
  const sentences = line.split(/(?<=[.!?] )/);
  const at = sentences.findIndex((one) => TELLS_OF_A_RUN.test(one) && !DENIES.test(one));
  return at < 0 ? line : sentences.slice(0, at).join('').trimEnd();
}

/** Fenced blocks stay as they are. */
export function withoutRuns(text: string): string {
  const parts = text.split(/(```[^]*?(?:```|$))/);
  const prose = (part: string): string => part.replace(/.+/g, upToARun).replace(/\n{3,}/g, '\n\n');
  return parts
    .map((part, at) => (at % 2 === 0 ? prose(part) : part))
    .join('')
    .trim();
}
