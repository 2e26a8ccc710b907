// The parts of a request that asks for several things, in the user's own words.
import { PLAN_MAX } from '../../../protocol/events/plan';
import { callSpelledOut, ordersUndo } from './request-kind';

const ITEM = /^ {0,3}(\d+[.)]|[-*•]) +/;
const ORDER =
  /^(?:please |(?:can|could) you )*(?:fix|repair|mend|correct|change|make|add|update|implement|replace|refactor|handle|rename|move|delete|remove|create|write|document|undo|revert|take back)\b/i;
const BETWEEN_CLAUSES = /((?<=[.!?;])\s+|\s*\n\s*|,? and (?=\w)|, (?=then\b))/;
const SEQUEL = /^(?:and )?(?:then|also|next|finally|lastly|after that|afterwards),? /i;
/** Such a clause means nothing without the one before it. */
const LEANS_BACK = /^\w+ (?:it|that|this|them|those|these)\b|\b(?:it|its|them)\b|\btests? (?:suite )?pass/i;
/** Any other words above a list may make it the steps that lead to a fault, which must not be carried out. */
const HEADING =
  /^(?:please\W*)?(?:do (?:all of )?(?:this|these(?: \w+){0,2}|the following)|\w+ (?:things|changes|tasks)|to ?do)?\W*$/i;

/** A numbered list with no heading is one of tasks in any language. */
function itemsOf(request: string): string[] | undefined {
  const lines = request.split('\n');
  const first = lines.findIndex((line) => ITEM.test(line));
  if (first < 0) return undefined;
  const items: string[] = [];
  for (const line of lines.slice(first).filter((one) => one.trim())) {
    if (ITEM.test(line) && !/^ {2}/.test(line)) items.push(line.replace(ITEM, '').trim());
    else if (/^\s/.test(line)) items.push(`${items.pop() ?? ''}\n${line.trim()}`.trim());
    else return [];
  }
  const areTasks = /^\s*\d/.test(lines[first] ?? '') || items.every((item) => ORDER.test(item));
  return areTasks && HEADING.test(lines.slice(0, first).join(' ').trim()) ? items : [];
}

const standsAlone = (clause: string): boolean => callSpelledOut(clause) !== undefined || ordersUndo(clause);

/** A new part begins where one order follows another, and its words or theirs set it apart. */
function ordersOf(request: string): string[] {
  const [first = '', ...rest] = request.split(BETWEEN_CLAUSES);
  const parts = [first];
  let hasOrder = ORDER.test(first);
  for (let at = 0; at < rest.length; at += 2) {
    const [between = '', clause = ''] = rest.slice(at, at + 2);
    const [before = '', bare] = [parts.pop(), clause.replace(SEQUEL, '')];
    const isApart = bare !== clause || standsAlone(bare) || standsAlone(before);
    const begins = hasOrder && isApart && ORDER.test(bare) && !LEANS_BACK.test(bare);
    parts.push(...(begins ? [before, bare] : [before + between + clause]));
    hasOrder ||= ORDER.test(bare);
  }
  return parts;
}

/** Where the words leave any doubt, the request stays whole. */
export function partsOf(request: string): string[] {
  const parts = request.includes('```') ? [] : (itemsOf(request) ?? ordersOf(request.trim()));
  return parts.length > 1 && parts.length <= PLAN_MAX.steps && parts.every(Boolean) ? parts : [request];
}
