import { sentencesOf } from '../../../domain/words/sentences';
import type { ToolCall } from '../../../protocol/team/model';
// What a request wants of a project, where its words leave no doubt.
const FAULT =
  /\b(fix\w*|repair|mend|bug\w*|fail\w*|broke\w*|wrong\w*|incorrect\w*|crash\w*|errors?|should(?:n.t)?|instead|tests?)\b/i;
const CHANGE = /\b(fix|repair|mend|correct|change|make|add|update|implement|replace|refactor|handle)\b/i;
const ASKING =
  /^\W*(what|why|how|where|which|who|when|does|is|are|explain|describe|summari[sz]e|list|show|tell|review)\b/i;
const POLITE_ORDER =
  /\b(can|could|would|will) you (?!(please )?(explain|describe|summari[sz]e|list|show|tell|review))/i;
const CHORE =
  /^\W*(please\W+)?(rename|move|delete|create|run|install|commit|write|document|add (a |some )?tests?)\b/i;

const LEAD_IN = String.raw`^\W*(?:(?:please|now|(?:can|could) you)\W+)*`;
const UNDO = new RegExp(
  String.raw`${LEAD_IN}(?:(?:undo|revert|(?:take|roll) back)(?:\W*$| (?:that|it|this|your|all|everything|both|change #?\d+|the (?:\w+ )?(?:change|edit|fix|rename)s?)\b)|(?:take|roll) (?:that|it|this) back|(?:put|change) (?:that|it|this) back\W*$)`,
  'i',
);
const PATH = String.raw`(?:the )?(?:file |folder )?[\x60'"]?([\w./-]*[\w/])[\x60'"]?`;
const MOVE = new RegExp(String.raw`${LEAD_IN}(?:rename|move) ${PATH} (?:to|into) ${PATH}\W*$`, 'i');
const DELETE = new RegExp(String.raw`${LEAD_IN}(?:delete|remove) ${PATH}\W*$`, 'i');

const GREETING =
  /^(?:\W*\b(?:hi|hello|hey|good \w+|thanks|thank you|ok|okay|great|there|team|a lot|how are you)\b){1,5}\W*$/i;

const ENGLISH = /\b(?:the|are|and|that|this|with|should|does|when|it|too|fails?|please|from|you)\b/i;
const GOING_BACK =
  /\b(?:undo|revert|reverse|restore|back|before|previous|original|earlier|discard|cancel)\b/i;

export const isGreeting = (request: string): boolean => request.length < 60 && GREETING.test(request);
export const ordersUndo = (request: string): boolean => UNDO.test(request);

/** Its words neither order an undo nor rule one out. */
export function mayOrderUndo(request: string): boolean {
  const kind = kindOf(request);
  if (kind === 'question' || callSpelledOut(request)) return false;
  return GOING_BACK.test(request) || !kind || (kind === 'statement' && !speaksOfFault(request));
}

/** The call that a request spells out, if it says nothing else. A word with no dot or slash may be a name in code. */
export function callSpelledOut(request: string): ToolCall | undefined {
  const [, path = '', to] = MOVE.exec(request) ?? DELETE.exec(request) ?? [];
  if (!/[./]/.test(path)) return undefined;
  return to ? { name: 'move_file', arguments: { path, to } } : { name: 'delete_file', arguments: { path } };
}

export const speaksOfFault = (request: string): boolean => FAULT.test(request);

/** A `chore` is work on files or with commands, and not inside a function. A `statement` most often reports a fault. */
export function kindOf(request: string): 'change' | 'question' | 'chore' | 'statement' | undefined {
  const sentences = sentencesOf(request);
  const orders = sentences.filter((sentence) => !ASKING.test(sentence)).join(' ');
  if (CHORE.test(request) && !/\b(fix|repair|mend)\b/i.test(orders)) return 'chore';
  if (CHANGE.test(orders)) return 'change';
  if (ASKING.test(request)) return 'question';
  if (request.includes('?') && !POLITE_ORDER.test(request)) return undefined;
  return ENGLISH.test(request) ? 'statement' : undefined;
}
