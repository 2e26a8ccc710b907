// A small reviewer's "no" is often wrong, so it counts only with a call whose result the new code gets wrong.
import { asText } from '../../../domain/messages';
import { isRecord } from '../../../domain/record';
import { clipped } from '../../../domain/words/figures';
import { parseLoosely } from '../../../models/repair';
import { closed } from '../../../models/schemas';
import type { JsonSchema } from '../../../protocol/team/model';
import { choiceIn, choiceSchema } from '../../prompts/assignment';
import type { ChangedCode } from './before-and-after';

const REQUEST_CHARS = 1000;
const YES_OR_NO = ['yes', 'no'];
const WHETHER_RIGHT = '[Does the new code do what the request asks? Reply as {"choice": "yes" or "no"}.]';
const WHICH_CALL =
  '[Give one small call that tests what the request asks, and the value that is right for it. ' +
  'Reply as in {"call": "double(2)", "value": "4"}.]';

const EXAMPLE_STEPS = '2 * 2 = 4';
const SENTENCE = /(\p{L}+,? ){4}/u;

/** Puts a question to the model, which sees nothing else. */
type Ask = (question: string, format: JsonSchema) => Promise<string>;

async function askFor(ask: Ask, question: string, keys: string[]): Promise<string[]> {
  const properties = Object.fromEntries(keys.map((key) => [key, { type: 'string' }]));
  const reply = parseLoosely(await ask(question, closed(properties)));
  return keys.map((key) => (isRecord(reply) ? asText(reply[key]) : '').replace(/^[\s:>=]+/, '').trim());
}

/** Without what two writings of one value differ in. */
const bare = (value: string): string =>
  value
    .toLowerCase()
    .replace(/[\s'"`]/g, '')
    .replace(/\.0+\b/g, '');

const shown = (request: string, { both }: ChangedCode): string =>
  `The request: ${clipped(request, REQUEST_CHARS)}\n\n${both}\n\n`;

export async function isDoubted(request: string, code: ChangedCode, ask: Ask): Promise<boolean> {
  return (
    choiceIn(await ask(shown(request, code) + WHETHER_RIGHT, choiceSchema(YES_OR_NO)), YES_OR_NO) === 'no'
  );
}

/** What is wrong with a change, or undefined where the model cannot show that anything is. */
export async function objectionTo(request: string, code: ChangedCode, ask: Ask): Promise<string | undefined> {
  const [call = '', right = ''] = await askFor(ask, shown(request, code) + WHICH_CALL, ['call', 'value']);
  const called = call.match(/\w+(?=\()/g) ?? [];
  if (right === '' || !called.some((name) => code.after.includes(name))) return undefined;
  // With the request or the right value in sight, it copies that value, whatever the code does.
  const [steps, worked = ''] = await askFor(
    ask,
    `${code.after}\n\n[What does ${call} give? Follow this code exactly, even if it is wrong. ` +
      `Reply as in {"steps": "${EXAMPLE_STEPS}", "value": "4"}.]`,
    ['steps', 'value'],
  );
  // It may write a sum before the value, or in its place a sentence, a stray brace or the example.
  const given = worked.split(' = ').at(-1) ?? '';
  const isValue = steps !== EXAMPLE_STEPS && /[\w[{]/.test(given) && !SENTENCE.test(given);
  if (!isValue || bare(given) === bare(right)) return undefined;
  return `${call} should give ${right}, but seems to give ${given}.`;
}
