// Holds an answer to its task's steps. A model that has saved code often tells how it tested it, whether or not it did.
import { RUN_TEST } from '../../domain/run/verify';
import { someOf } from '../../domain/words/figures';
import type { Answer, TaskParts } from '../strategies/strategy';
import { isStreamed } from '../strategies/streamed-answer';
import { isCodeFile } from '../tools/file-names';
import { type Done, filesOf, holdsAnswers, pathRead } from '../tools/progress';
import { fieldsOf, succeeded } from '../tools/results';
import { type Deed, withoutClaims } from './phrases';

const FACTS: Record<Deed, string> = {
  ran: 'The code was not run as it now stands.',
  passed: 'No run of the tests passed.',
  saved: 'No file was saved.',
};

const isCommand = ({ outcome }: Done): boolean => 'exit_code' in fieldsOf(outcome);
const exitedWell = ({ outcome }: Done): boolean => fieldsOf(outcome).exit_code === 0;

/** A teammate or a skill of the user's may have done anything, and a log or a page may tell of anything. */
function mayTellOfDeeds(call: Done): boolean {
  const { skill, teammate, outcome } = call;
  if (!succeeded(outcome) || call.name === 'list_files') return false;
  if (!skill) return teammate !== undefined || 'response' in fieldsOf(outcome);
  return skill.source !== 'builtin' || (skill.effect === 'read' && !isCodeFile(pathRead(call) ?? ''));
}

/** What the steps show that the task did not do. In doubt, it may have. */
function ruledOut({ toolbox, verifier, assignment, connection }: TaskParts): Deed[] {
  const { calls } = toolbox.progress;
  if (calls.some(mayTellOfDeeds) || holdsAnswers(assignment.material ?? '')) return [];
  const saved = calls.flatMap(filesOf);
  const commands = calls.filter(isCommand);
  const isFirstTurn = connection.brief.history.length === 0 && !assignment.material;
  const deeds: Deed[] = [];
  if (isFirstTurn && toolbox.hasBuiltIn('write_file') && saved.length + commands.length === 0)
    deeds.push('saved');
  if (verifier) return verifier.foundNoTests || verifier.unmended ? [...deeds, 'passed'] : deeds;
  // Otherwise it may speak of an earlier turn's run, or of the user's own.
  if (!saved.some(isCodeFile) && !calls.some(({ name }) => name === RUN_TEST)) return deeds;
  const lastSave = calls.findLastIndex((call) => filesOf(call).some(isCodeFile));
  if (!calls.slice(lastSave + 1).some(isCommand)) deeds.push('ran');
  const verdict = commands.findLast((call) => call.name === RUN_TEST || exitedWell(call));
  return verdict && exitedWell(verdict) ? deeds : [...deeds, 'passed'];
}

/** A small model's false sentences are left out, unless a client has read them. Any other answer stays as it is. */
export function withClaimsChecked(task: TaskParts, answer: Answer): Answer {
  const deeds = answer.byMuster || task.assignment.options ? [] : ruledOut(task);
  if (deeds.length === 0) return answer;
  const { told, rest } = withoutClaims(answer.text, deeds);
  if (told.length === 0) return answer;
  const facts = told.map((deed) => FACTS[deed]).join(' ');
  if (!task.conversation.isSmall || isStreamed(task))
    return { ...answer, contradiction: `${facts} The reply says otherwise.` };
  const contradiction = `${facts} What the model said to the contrary was left out of the reply.`;
  if (rest) return { ...answer, text: rest, contradiction };
  const saved = [...new Set(task.toolbox.progress.calls.flatMap(filesOf))];
  return { text: saved.length > 0 ? `Saved ${someOf(saved, 8)}.` : facts, byMuster: true, contradiction };
}
