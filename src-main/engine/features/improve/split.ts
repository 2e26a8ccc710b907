// Which cases a search may see, and which candidates it builds on.
import { derivedId } from '../../../bus/ids';
import type { Case } from '../checks/cases';

const UNSEEN_SHARE = 0.4;

const requestOf = ({ check }: Case): string => derivedId(check.input.toLowerCase(), check.inputs ?? null);

/** Cases with the same request count once. */
export const countOf = (cases: Case[]): number => new Set(cases.map(requestOf)).size;

/** The same request never lies on both sides. The order follows from the requests, and not from the table's. */
export function split(cases: Case[]): { seen: Case[]; unseen: Case[] } {
  const ordered = cases.map((one) => ({ one, id: requestOf(one) })).sort((a, b) => a.id.localeCompare(b.id));
  const requests = [...new Set(ordered.map(({ id }) => id))];
  const hidden = new Set(requests.slice(0, Math.round(requests.length * UNSEEN_SHARE)));
  const side = (isHidden: boolean): Case[] =>
    ordered.flatMap(({ one, id }) => (hidden.has(id) === isHidden ? one : []));
  return { seen: side(false), unseen: side(true) };
}

interface Scored {
  /** The keys of the cases that it passes. */
  passes: Set<string>;
}

/** Those that no other passes all the same cases as, and more. Of two that are alike, the earlier. */
export function frontOf<One extends Scored>(candidates: One[]): One[] {
  const covers = (a: One, b: One): boolean => [...b.passes].every((key) => a.passes.has(key));
  return candidates.filter((one, at) =>
    candidates.every(
      (other, otherAt) => otherAt === at || !covers(other, one) || (covers(one, other) && at < otherAt),
    ),
  );
}

/** From the front, each as often as it passes cases. `round` stands in for chance, so that a search can be replayed. */
export function parentFor<One extends Scored>(candidates: One[], round: number): One {
  const tickets = frontOf(candidates).flatMap((one) =>
    Array.from({ length: one.passes.size + 1 }, () => one),
  );
  return tickets[Buffer.from(derivedId(round)).readUInt32LE() % tickets.length]!;
}
