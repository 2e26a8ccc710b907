import fc from 'fast-check';
import { EDGE_KINDS } from '../../../src-main/protocol/team/team';

export const IDS = ['a', 'b', 'c', 'd'];

const edge = fc.record(
  {
    from: fc.constantFrom(...IDS),
    to: fc.constantFrom(...IDS),
    kind: fc.constantFrom('delegate' as const, ...EDGE_KINDS),
  },
  { noNullPrototype: true },
);

/** Any edges that a team may run with: cycles of every kind but `next`. */
export const randomEdges = fc
  .array(edge, { minLength: 6, maxLength: 18 })
  .map((edges) => edges.filter(({ from, to, kind }) => (kind === 'next' ? from < to : from !== to)));
