// Joins two sets of edits that began from the same team.
import type { Team } from '../../protocol/team/team';
import { isRecord } from '../record';
import { checkTeam } from './check';
import { lacksLead } from './lead';

type Fields = Record<string, unknown>;

const CLASH = Symbol('clash');

const own = (fields: Fields, key: string): unknown => (Object.hasOwn(fields, key) ? fields[key] : undefined);

function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, at) => same(item, b[at]));
  if (!isRecord(a) || !isRecord(b)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => same(own(a, key), own(b, key)));
}

/** A list of agents, edges or the like, by what makes each the same one after an edit. */
function byIdentity(list: unknown): Fields | undefined {
  if (!Array.isArray(list) || !list.every(isRecord)) return undefined;
  const entries = list.map((item) => [JSON.stringify([item.id, item.from, item.to, item.kind]), item]);
  const keyed: Fields = Object.fromEntries(entries);
  return Object.keys(keyed).length === list.length ? keyed : undefined;
}

function mergeFields(base: Fields, mine: Fields, theirs: Fields): Fields | typeof CLASH {
  const entries = Object.keys({ ...theirs, ...mine }).map(
    (key) => [key, merge(own(base, key), own(mine, key), own(theirs, key))] as const,
  );
  if (entries.some(([, value]) => value === CLASH)) return CLASH;
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function merge(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (same(base, mine) || same(mine, theirs)) return theirs;
  if (same(base, theirs)) return mine;
  // Two new agents that got the same id are not one agent.
  if (isRecord(mine) && isRecord(theirs) && (isRecord(base) || !('id' in mine)))
    return mergeFields(isRecord(base) ? base : {}, mine, theirs);
  const [before, ours, others] = [base ?? [], mine, theirs].map(byIdentity);
  const merged = before && ours && others ? mergeFields(before, ours, others) : CLASH;
  return merged === CLASH ? CLASH : Object.values(merged);
}

/** Undefined if both changed the same value. */
export function mergeEdits<Value extends object>(base: Value, mine: Value, theirs: Value): Value | undefined {
  const merged = merge(base, mine, theirs);
  return merged === CLASH ? undefined : (merged as Value);
}

/** Undefined if both changed the same value, or if the changes do not make a team together. */
export function mergeTeams(base: Team, mine: Team, theirs: Team): Team | undefined {
  const merged = mergeEdits(base, mine, theirs);
  if (!merged || checkTeam(merged).some(({ severity }) => severity === 'broken')) return undefined;
  return lacksLead(merged) && !lacksLead(mine) && !lacksLead(theirs) ? undefined : merged;
}
