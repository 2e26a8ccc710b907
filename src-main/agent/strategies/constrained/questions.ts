// What a model is asked in constrained mode. A small model answers a closed question at the end of its prompt far
// better than it follows a rule at the start. No later prompt has the question, so the model never imitates it.
import { clipped } from '../../../protocol/wording';
import type { Menu } from './menu';

const REQUEST_CHARS = 400;

const KINDS = {
  greeting: 'only a hello, thanks or small talk',
  'follow-up': 'the chat above already holds the answer',
  calculation: 'a sum or puzzle that states all that is needed',
  lookup: 'needs facts that it does not state',
  make: 'asks for code, a file or a text',
};
export type Kind = keyof typeof KINDS;

export function kindsFor(hasHistory: boolean): Kind[] {
  return (Object.keys(KINDS) as Kind[]).filter((kind) => hasHistory || kind !== 'follow-up');
}

export function whichKind(kinds: Kind[]): string {
  const lines = kinds.map((kind) => `"${kind}": ${KINDS[kind]}`);
  return `[What kind of message was that? Reply as {"choice": ...} with one of:\n${lines.join('\n')}]`;
}

export function whichSpecialist(names: string[]): string {
  return `[Is one of these made for such calculations: ${names.join(', ')}? Reply as {"choice": <its name, or "none">}.]`;
}

function stepForms({ teammates, tools }: Menu): string {
  const ids = teammates.map(({ id }) => id).join(' | ');
  return [
    ids && `[{"task": ..., "needs": <the skill that it takes, in a word>, "by": <${ids}>}]`,
    tools.length > 0 && '[{"name": <tool>, "arguments": {...}}]',
  ]
    .filter(Boolean)
    .join(' or ');
}

export function whichSteps(menu: Menu, mayBeEmpty: boolean): string {
  const ask =
    menu.tools.length === 0
      ? 'Give each thing that the request asks for to a teammate, in order. Add nothing that it does not ask for.'
      : 'What is to be done first?';
  const none = mayBeEmpty ? ' If you can answer without that, reply {"steps": []}.' : '';
  return `[${ask} Reply as {"steps": ${stepForms(menu)}}.${none}]`;
}

export function whatInstead(menu: Menu, request: string): string {
  return `[That failed. The request: ${clipped(request, REQUEST_CHARS)}\nTry another way. Reply as {"steps": ${stepForms(menu)}}.]`;
}

export function whetherDone(menu: Menu, request: string): string {
  return (
    `[The request: ${clipped(request, REQUEST_CHARS)}\nDo the results state all that it asks for? Reply as ` +
    `{"asked": <what it asks for, in a few words>, "stated": true}, or with "stated": false and the next "steps": ${stepForms(menu)}.]`
  );
}

export function whetherToAdopt(id: string): string {
  return `[Can the last result, that of ${id}, be your whole answer as it stands? Reply as {"choice": "yes" or "no"}.]`;
}

export function writeLongArgument(what: string): string {
  return `Write ${what} now, whole, in one fenced block.`;
}

interface Facts {
  request: string;
  hasResults: boolean;
  /** Nothing that was tried has worked. */
  failed: boolean;
  /** It has tools that change things, and used none. */
  idle: boolean;
  /** The files that it wrote will follow its answer. */
  showsFiles: boolean;
}

export function writeAnswer({ request, hasResults, failed, idle, showsFiles }: Facts): string {
  const lines = [
    hasResults
      ? `The request: ${clipped(request, REQUEST_CHARS)}\nAnswer it now.`
      : 'Answer this yourself, now.',
    hasResults && !failed && !showsFiles && 'Take every fact from the results above, and add none.',
    failed && 'Say what could not be found or done. Invent nothing.',
    idle && 'You have run nothing and saved no file, so claim neither.',
    showsFiles && 'Say in one or two sentences what you did. Write no code: the files will be shown.',
  ];
  return `[${lines.filter(Boolean).join(' ')}]`;
}
