import type { EdgeKind } from '../../protocol/team/team';

interface EdgeFacts {
  /** Stands between the two agents' names. */
  verb: string;
  /** For a menu, or an editor's hint. */
  gist: string;
  meaning(from: string, to: string): string;
  /** Whether the team's work reaches its target along it, and not only a check or a failed task. */
  carriesWork: boolean;
  /** Whether an agent chooses to use it, with a tool. The engine follows the others. */
  isUsedByTool: boolean;
  /** In Mermaid. */
  arrow: string;
  /** In an exported picture. */
  dashes?: string;
}

/** How each kind of edge is worded, edited and exported. What it does is in `engine/runs/rules/flow.ts`. */
export const EDGES: Record<EdgeKind, EdgeFacts> = {
  delegate: {
    verb: 'may ask',
    gist: 'May ask',
    meaning: (from, to) => `${from} may ask ${to}, and gets the result back.`,
    carriesWork: true,
    isUsedByTool: true,
    arrow: '-->',
  },
  handoff: {
    verb: 'may hand off to',
    gist: 'May pass its task on',
    meaning: (from, to) => `${from} may pass its task on. ${to} then answers the asker.`,
    carriesWork: true,
    isUsedByTool: true,
    arrow: '-.->',
    dashes: '7 4',
  },
  next: {
    verb: 'sends its result to',
    gist: 'Result goes on',
    meaning: (from, to) => `${from}'s result goes on to ${to}.`,
    carriesWork: true,
    isUsedByTool: false,
    arrow: '==>',
  },
  review: {
    verb: 'is reviewed by',
    gist: 'Result is checked',
    meaning: (from, to) => `${to} checks ${from}'s result, and may send it back.`,
    carriesWork: false,
    isUsedByTool: false,
    arrow: '-.->',
    dashes: '2 4',
  },
  backup: {
    verb: 'is backed up by',
    gist: 'Takes over on failure',
    meaning: (from, to) => `${to} takes over when ${from} fails, refuses or is gone.`,
    carriesWork: false,
    isUsedByTool: false,
    arrow: '-.->',
    dashes: '7 4 2 4',
  },
};
