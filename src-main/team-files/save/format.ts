import { Document, type Node, type ToStringOptions, isMap, isPair, isScalar, visit } from 'yaml';
import type { Team } from '../../protocol/team/team';

export type TeamFormat = 'yaml' | 'json';

export const YAML_STYLE: ToStringOptions = { lineWidth: 0 };

/** The places whose values are short enough to read best on one line. */
const ONE_LINE = new Set<unknown>(['position', 'skills', 'abilities', 'subscribes']);

/** A value as Muster writes it in YAML. `key` is the key that it, or the list that holds it, stands under. */
export function toNode(value: unknown, key?: string): Node {
  const node = new Document().createNode(value, { aliasDuplicateObjects: false });
  visit(node, {
    Collection(_, collection, ancestors) {
      const owner = ancestors.findLast(isPair);
      const under = isPair(owner) && isScalar(owner.key) ? owner.key.value : key;
      if (ONE_LINE.has(under) || (under === 'edges' && isMap(collection))) collection.flow = true;
    },
  });
  return node;
}

export function formatTeam(team: Team, format: TeamFormat): string {
  if (format === 'json') return `${JSON.stringify(team, null, 2)}\n`;
  return new Document(toNode(team)).toString(YAML_STYLE);
}
