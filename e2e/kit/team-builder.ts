// Team files from short sketches.

export interface TeamSketch {
  /** Ids, or whole agents. The first is the lead. */
  agents: (string | Record<string, unknown>)[];
  /** `a>b` is a delegate edge, and `a>b:next` one of another kind. */
  edges?: (string | Record<string, unknown>)[];
  model?: object;
  [key: string]: unknown;
}

const agentOf = (agent: TeamSketch['agents'][number]) => (typeof agent === 'string' ? { id: agent } : agent);

function edgeOf(edge: string | Record<string, unknown>) {
  if (typeof edge !== 'string') return edge;
  const [from, to, kind = 'delegate'] = edge.split(/[>:]/);
  return { from, to, kind };
}

export function teamFrom(sketch: TeamSketch) {
  const agents = sketch.agents.map(agentOf);
  const edges = sketch.edges && { edges: sketch.edges.map(edgeOf) };
  return {
    version: 1,
    name: 'Test team',
    lead: agents[0]?.id,
    workspace: './work',
    ...sketch,
    agents,
    ...edges,
  };
}
