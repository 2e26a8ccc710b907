import { routeLabel } from '../../domain/routing/routes';
import { nameOf } from '../../domain/team/agents';
import { EDGES } from '../../domain/team/edge-kinds';
import type { Team } from '../../protocol/team/team';

/** Writes as a code each character that could end the label, or begin markup, a formula or a directive. */
function label(text: string): string {
  return text
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .replace(/[^\p{L}\p{M}\p{N}\p{Emoji_Presentation} .,_'-]/gu, (char) => `#${char.codePointAt(0)};`);
}

/** Agents get ids of the diagram's own, since theirs may be any text, a keyword too. */
export function teamAsMermaid({ agents, edges, lead }: Team): string {
  const keys = new Map(agents.map(({ id }, index) => [id, `a${index + 1}`]));
  const lines = [
    ...agents.map((agent) => {
      const name = label(nameOf(agent));
      return keys.get(agent.id) + (agent.id === lead ? `(["${name} (lead)"])` : `["${name}"]`);
    }),
    ...edges.map((edge) => {
      const route = routeLabel(edge);
      const words = route ? `"${label(route)}"` : edge.kind;
      return `${keys.get(edge.from)} ${EDGES[edge.kind].arrow}|${words}| ${keys.get(edge.to)}`;
    }),
  ];
  return `flowchart LR\n${lines.map((line) => `  ${line}\n`).join('')}`;
}
