import type { Edge } from '../../protocol/team/team';
import { groupBy } from '../groups';

/** The same for two edges of one kind between the same agents. */
export const keyOfEdge = ({ from, to, kind }: Edge): string => JSON.stringify([from, to, kind]);

/** These agents, and all to whom the edges lead from them, nearest first. */
export function reachedFrom(ids: string[], edges: Edge[]): Set<string> {
  const bySender = groupBy(edges, ({ from }) => from);
  const reached = new Set(ids);
  for (const id of reached) for (const { to } of bySender.get(id) ?? []) reached.add(to);
  return reached;
}
