import { z } from 'zod';
import { EDGES } from '../domain/team/edge-kinds';
import { Team } from '../protocol/team/team';
import { type Shape, propertiesOf } from './shape';

/** What an editor shows for a key. `parent.key` comes before `key`. */
const HELP = new Map(
  Object.entries({
    version: 'The version of the file format.',
    lead: 'The id of the agent that you talk to.',
    workspace: 'The only folder that file skills may touch, relative to this file.',
    allow_secret_files:
      'Globs of the secret files in the workspace, such as .env, that skills and commands may see.',
    inputs: "Values that are asked for when a run starts. Each fills {name} in the agents' texts.",
    model: "The model. An agent's keys override the team's, and the team's override the app's.",
    limits: 'Where a run stops, and waits to be given more.',
    mcp_servers: 'MCP servers by name, whose tools agents can list as skills.',
    edges: 'Who may work with whom.',
    'agents.id': 'No two may differ by case alone, and "user" is reserved.',
    'agents.description': 'What teammates see.',
    'agents.instructions': 'What only its own model sees.',
    skills: 'The names of its skills.',
    skill_settings: 'Settings by skill name.',
    coordinator: "A skill that serves this agent's tasks in place of a model.",
    relay:
      "Its skills' results are its answer, as they are. Left out, a small model passes on what it has looked up.",
    verify:
      'A command that must exit 0 before its task counts as done. "run_test" runs the tests of the workspace, and "project_tests" does so after a change, if there are any.',
    'agents.output': 'A JSON Schema. Its final reply is JSON that fits it.',
    when: 'next: the fields of the output of "from" and the values that they must have, or "otherwise".',
    for_each: 'next: a list in the output of "from". "to" gets each item, and its results go on as a list.',
    reach: '"registry" lets it also ask any agent that it discovers.',
    abilities:
      'Ways of working together that need no edge. Left out, the lead has "memory" and the others have none.',
    subscribes: 'The topics whose broadcasts it receives.',
    replicas: 'How many processes share its tasks.',
    'edges.kind': Object.entries(EDGES)
      .map(([kind, { gist }]) => `${kind}: ${gist.toLowerCase()}.`)
      .join(' '),
    required: '"from" must ask "to" before it answers.',
    share_context:
      'delegate: "to" also sees the task of "from", and the answers that it has got. next: "to" gets the results of all earlier stages.',
    order_only: 'next: "to" waits for "from", and does not get its result.',
    'agents.team': "Another team's file, relative to this one. That team serves this agent's tasks.",
    stands_for: "An agent of another team, as ID@TEAM or a public agent's id. It serves this agent's tasks.",
    a2a: "An A2A agent that serves this agent's tasks.",
    acp: "A program that speaks the Agent Client Protocol, such as opencode. It serves this agent's tasks.",
    endpoint: 'Another server that the card may send tasks, and the key, to.',
    public: 'Other teams may ask it by its id alone, and it is served where its team is published.',
    'agents.price': 'Owed for each task that it completes for a caller outside its team.',
    spending_limit: 'The most that one run may pay or owe. Without it, no agent that has a price is asked.',
    'payments.network':
      'A CAIP-2 id, such as eip155:8453 for Base. A facilitator needs it. A wallet is by default on the test network Base Sepolia.',
    'payments.asset': 'The address of an EIP-3009 token. On Base and Base Sepolia, by default USDC.',
    'payments.rpc': 'A node of the network, from which the chain is read.',
    'payments.facilitator':
      'An x402 facilitator. With it, a task for an agent that has a price must be paid.',
    'payments.wallet': 'The private key that pays, as ${env:NAME} or ${secret:NAME}.',
    partners: 'Teams that others have published, by the names under which their public agents are asked.',
    sample: 'A request to try, which an empty chat offers.',
    sticky_notes: 'Notes on the canvas, for people. No agent sees them.',
    max_revisions: 'How often a reviewer may send the result back.',
    provider: '"openai" is OpenAI or any compatible server.',
    thinking: '"auto" is off for a local model, and the default of its service for a hosted one.',
    context_tokens: 'By default, what the model offers and memory holds.',
    base_url: "The model server's address.",
    api_key: '${env:NAME} or ${secret:NAME}, never the key itself.',
    tool_mode: '"constrained" works with models that have no tool calls.',
    concurrency: 'Calls sent to each server at once.',
  }),
);

/** Muster only warns of an unknown key, but an editor marks one only where the schema forbids it. */
function annotate(shape: Shape, under: string): void {
  if (shape.properties)
    Object.assign(shape, { additionalProperties: false, patternProperties: { '^x-': {} } });
  for (const [key, inner] of Object.entries(propertiesOf(shape) ?? {})) {
    const description = HELP.get(`${under}.${key}`) ?? HELP.get(key);
    if (description) Object.assign(inner, { description });
    annotate(inner, key);
  }
  for (const inner of [shape.items, shape.additionalProperties, ...(shape.anyOf ?? [])])
    if (typeof inner === 'object') annotate(inner, under);
}

/** The team file's JSON Schema, in the draft that most editors read. */
export function teamJsonSchema(): string {
  const schema = z.toJSONSchema(Team, { io: 'input', target: 'draft-7' }) as Shape;
  annotate(schema, '');
  const properties = { $schema: { type: 'string' }, ...schema.properties };
  return `${JSON.stringify({ title: 'Muster team', ...schema, properties }, null, 2)}\n`;
}
