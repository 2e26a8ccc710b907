// A team whose workers each hold one table that nobody else can read.
import { manager } from '../../src-main/domain/team/roles';
import type { Fields, Item } from '../item';

interface Table {
  /** The worker's name. */
  name: string;
  tool: string;
  description: string;
  rows: Record<string, Fields>;
}

function lookUp({ rows }: Table, { query }: Fields): string {
  const found = Object.entries(rows).filter(([key]) =>
    String(query).toLowerCase().includes(key.toLowerCase()),
  );
  if (found.length === 0) throw new Error(`Nothing is listed under "${String(query)}".`);
  return found.map(([key, row]) => JSON.stringify({ entry: key, ...row })).join('\n');
}

export function lookupTeam(tables: Table[]): Pick<Item, 'team' | 'tools'> {
  const workers = tables.map(({ name, tool, description }) => ({
    id: name.toLowerCase().replaceAll(' ', '_'),
    name,
    description,
    instructions: 'Look it up with your tool, and report what you find.',
    skills: [tool],
  }));
  const parameters = { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] };
  return {
    team: [manager, ...workers],
    tools: tables.map((table) => ({
      name: table.tool,
      description: table.description,
      parameters,
      answer: (args) => lookUp(table, args),
    })),
  };
}
