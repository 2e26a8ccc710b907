// Holds an answer to its task's steps. A model that has saved code often tells how it tested it, whether or not it did.
import { splitMessage } from '../../domain/files/attached';
import { asText } from '../../domain/messages';
import { RUN_TEST } from '../../domain/run/verify';
import { asksForCode, ordersSaving } from '../orders';
import type { Answer, TaskParts } from '../strategies/strategy';
import { isStreamed } from '../strategies/streamed-answer';
import { isCodeFile } from '../tools/file-names';
import { type Done, filesOf, holdsAnswers, mayChangeFiles, pathRead } from '../tools/progress';
import { fieldsOf, succeeded } from '../tools/results';
import { falselyCredited } from './credit';
import { type Deed, withoutClaims } from './phrases';

const FACTS: Record<Deed, string> = {
  ran: 'Nothing was run.',
  passed: 'No run of the tests passed.',
  saved: 'No file was saved.',
};

const ASKS_FOR_A_FILE = /\b(save|store|write|create|make|put|add|edit|change|update|fix)\b/i;

const isCommand = ({ outcome }: Done): boolean =>
  ['exit_code', 'background_id'].some((key) => key in fieldsOf(outcome));
const exitedWell = ({ outcome }: Done): boolean => fieldsOf(outcome).exit_code === 0;
const isTest = (call: Done): boolean =>
  call.name === RUN_TEST || /test|spec|check/i.test(asText(Object(call.arguments).command));

/** A teammate or a skill of the user's may have done anything, and a log or a page may tell of anything. */
function mayTellOfDeeds(call: Done): boolean {
  const { skill, teammate, outcome } = call;
  if (!succeeded(outcome) || call.name === 'list_files') return false;
  if (!skill) return teammate !== undefined || 'response' in fieldsOf(outcome);
  return skill.source !== 'builtin' || (skill.effect === 'read' && !isCodeFile(pathRead(call) ?? ''));
}

/** Where no command looks like a test, any may have been one. */
function mayHavePassed(commands: Done[]): boolean {
  const verdict = commands.findLast(isTest);
  return verdict ? exitedWell(verdict) : commands.some((call) => !fieldsOf(call.outcome).exit_code);
}

/** What the steps show that the task did not do. In doubt, it may have. */
function ruledOut({ toolbox, verifier, assignment, connection }: TaskParts): Deed[] {
  const { calls } = toolbox.progress;
  const { agent, history } = connection.brief;
  const wasTold = holdsAnswers(assignment.material ?? '') || splitMessage(assignment.task).files.length > 0;
  const telling = calls.filter(mayTellOfDeeds);
  const mayHaveSaved = telling.some(({ teammate }) => !teammate || mayChangeFiles(teammate));
  if (agent.relay || assignment.options || wasTold || mayHaveSaved) return [];
  const saved = calls.flatMap(filesOf);
  const commands = calls.filter(isCommand);
  const deeds: Deed[] = [];
  const isFirstTurn = history.length === 0 && !assignment.material;
  // In a later turn, it may speak of an earlier one's file, unless it is told to save now.
  const wasToSave = ordersSaving(assignment.task)
    ? !assignment.material
    : isFirstTurn && toolbox.hasBuiltIn('write_file') && ASKS_FOR_A_FILE.test(assignment.task);
  if (wasToSave && saved.length + commands.length === 0) deeds.push('saved');
  if (telling.length > 0) return deeds;
  if (verifier && !verifier.foundNoTests) return verifier.unmended ? [...deeds, 'passed'] : deeds;
  // Otherwise it may speak of an earlier turn's run, or of the user's own.
  const isCode = (path: string): boolean => isCodeFile(path) || (isFirstTurn && asksForCode(assignment.task));
  if (!saved.some(isCode) && !calls.some(({ name }) => name === RUN_TEST)) return deeds;
  if (commands.length === 0) deeds.push('ran');
  return mayHavePassed(commands) ? deeds : [...deeds, 'passed'];
}

/** A small model's false sentences are left out, unless a client has read them. Any other answer stays as it is. */
function withDeedsChecked(task: TaskParts, answer: Answer): Answer {
  const deeds = ruledOut(task);
  if (deeds.length === 0) return answer;
  const { told, rest } = withoutClaims(answer.text, deeds);
  if (told.length === 0) return answer;
  const facts = told.map((deed) => FACTS[deed]).join(' ');
  if (!task.conversation.isSmall || isStreamed(task))
    return { ...answer, contradiction: `${facts} The reply says otherwise.` };
  const contradiction = `${facts} What the model said to the contrary was left out of the reply.`;
  return { ...answer, text: rest || facts, byMuster: !rest, contradiction };
}

export function withClaimsChecked(task: TaskParts, given: Answer): Answer {
  const answer = withDeedsChecked(task, given);
  const names = falselyCredited(task, answer.text).map(({ name }) => name);
  if (names.length === 0) return answer;
  const fault = `It did not ask ${names.join(' or ')}. What the reply gives as theirs is its own.`;
  return { ...answer, contradiction: [answer.contradiction, fault].filter(Boolean).join(' ') };
}
