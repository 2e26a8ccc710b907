// Gives each tool of a team's MCP servers a name that nothing else has.
import { hash } from 'node:crypto';
import { TEAM_TOOL_NAMES } from '../../protocol/team/skill';

export interface ServerTool {
  server: string;
  name: string;
}

const printable = (name: string): string => name.replace(/[^\p{L}\p{N}_.-]/gu, '_');
export const bareName = ({ name }: ServerTool): string => printable(name);

function countsOf(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

/** `server.tool`. Where two would read alike, those that cannot keep it get a mark that is theirs in every process. */
function longNames(tools: ServerTool[], taken: Set<string>): string[] {
  const written = ({ server, name }: ServerTool): string => `${server}.${name}`;
  const [exact, alike] = [
    countsOf(tools.map(written)),
    countsOf(tools.map((tool) => printable(written(tool)))),
  ];
  return tools.map((tool) => {
    const long = printable(written(tool));
    const isOwn = alike.get(long) === 1 || (long === written(tool) && exact.get(long) === 1);
    if (isOwn && !taken.has(long)) return long;
    const mark = hash('sha256', JSON.stringify([tool.server, tool.name]));
    return `${long}_${mark.slice(0, 8)}`;
  });
}

/**
 * A tool keeps its name, unless a skill (`taken`), a team tool, another server or another tool has it, or it is `wanted`
 * as `server.tool`. An agent that lists a team tool's name as a skill gets it under that name.
 */
export function nameTools(
  tools: ServerTool[],
  servers: string[],
  wanted: string[],
  taken: Set<string>,
): string[] {
  const longs = longNames(tools, taken);
  const claims = countsOf([...tools.map(bareName), ...longs, ...taken]);
  return tools.map((tool, index) => {
    const [short, long = ''] = [bareName(tool), longs[index]];
    const isReserved =
      (TEAM_TOOL_NAMES.includes(short) && !wanted.includes(short)) ||
      (short !== tool.server && servers.includes(short));
    return short !== '' && claims.get(short) === 1 && !isReserved && !wanted.includes(long) ? short : long;
  });
}
