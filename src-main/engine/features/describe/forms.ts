// The forms that a model fills, written for one of about two billion parameters: few fields, no nesting below a list
// of agents, an enum wherever the choices are known, and examples in place of explanation. The server holds the
// model to the schema but does not show it, so each prompt names the choices too.
import { message } from '../../../domain/parts';
import { nameOf } from '../../../domain/team/agents';
import { closed } from '../../../models/schemas';
import {
  FLOWS,
  MAX_SKETCHED,
  PLACES,
  RELATIONS,
  TOOLS,
  type TeamChange,
} from '../../../protocol/team/describe';
import type { ChatMessage, JsonSchema } from '../../../protocol/team/model';
import type { Agent } from '../../../protocol/team/team';

export interface Form {
  messages: ChatMessage[];
  format: JsonSchema;
}

type Example = [request: string, reply: object];
type Action = TeamChange['action'];

export const text = (maxLength: number): JsonSchema => ({ type: 'string', minLength: 1, maxLength });
export const oneOf = (options: readonly string[]): JsonSchema => ({ type: 'string', enum: options });

/** JSON on one line, with the spaces that models are used to. */
const spaced = (value: object): string =>
  JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');

export function form(
  system: string[],
  examples: Example[],
  request: string,
  fields: Record<string, JsonSchema>,
): Form {
  const shown = examples.flatMap(([asked, reply]): ChatMessage[] => [
    message('user', asked),
    message('assistant', spaced(reply)),
  ]);
  return {
    messages: [message('system', system.join('\n')), ...shown, message('user', request)],
    format: closed(fields),
  };
}

const ROLE = { name: text(40), job: text(160), tools: oneOf(TOOLS) };
const ABOUT_TOOLS = 'tools: web (searches online), documents (reads files), code (runs programs), or none.';
const role = (name: string, job: string, tools = 'none'): object => ({ name, job, tools });

/** The agents come first, so that the flow and the name are chosen with them in view. */
export function sketchForm(sentence: string): Form {
  const system = [
    'List the agents of the team that the user describes, in the order in which they work. Reply in JSON.',
    ABOUT_TOOLS,
    'flow: in_order (one after another), manager (a manager splits the work), review (the last agent checks the work and sends it back), route (each request goes to one specialist), or vote (the agents vote).',
  ];
  const examples: Example[] = [
    [
      'Look up a city online, then plan a day there',
      {
        agents: [
          role('Scout', 'Finds the sights of the city.', 'web'),
          role('Planner', 'Plans one day around the sights.'),
        ],
        flow: 'in_order',
        name: 'Day trip',
      },
    ],
    [
      'Send each question to a vet or a gardener',
      {
        agents: [
          role('Vet', 'Answers questions about animals.'),
          role('Gardener', 'Answers questions about plants.'),
        ],
        flow: 'route',
        name: 'Home advice',
      },
    ],
    [
      'A boss with a lawyer who reads my contracts, a programmer and a designer',
      {
        agents: [
          role('Lawyer', 'Reads the contracts and points out risks.', 'documents'),
          role('Programmer', 'Writes and runs the code.', 'code'),
          role('Designer', 'Suggests the look.'),
        ],
        flow: 'manager',
        name: 'Small agency',
      },
    ],
    [
      'A poet whose work must be approved',
      {
        agents: [role('Poet', 'Writes the poem.'), role('Judge', 'Checks rhyme and rhythm.')],
        flow: 'review',
        name: 'Poetry',
      },
    ],
  ];
  return form(system, examples, sentence, {
    agents: { type: 'array', items: closed(ROLE), minItems: 1, maxItems: MAX_SKETCHED },
    flow: oneOf(FLOWS),
    name: text(40),
  });
}

interface ActionForm {
  about: string[];
  /** The first also shows how to choose the action. */
  examples: [Example, ...Example[]];
  fields(agent: JsonSchema): Record<string, JsonSchema>;
}

const ACTIONS: Record<Action, ActionForm> = {
  add_agent: {
    about: [
      'Describe the new agent. "agent" is the existing agent that it is placed by.',
      ABOUT_TOOLS,
      'place: after, before, reviews (checks its work and sends it back), helps (is asked by it), or backs_up (takes over if it fails).',
    ],
    examples: [
      [
        'Add a translator after the cook',
        { ...role('Translator', 'Translates the text.'), place: 'after', agent: 'cook' },
      ],
      [
        'The host needs someone who can look up wines',
        { ...role('Sommelier', 'Finds wines online.', 'web'), place: 'helps', agent: 'host' },
      ],
      [
        'Put a shopper before the cook',
        { ...role('Shopper', 'Lists what to buy.'), place: 'before', agent: 'cook' },
      ],
      [
        'Have a taster review the cook',
        { ...role('Taster', 'Checks the recipe.'), place: 'reviews', agent: 'cook' },
      ],
    ],
    fields: (agent) => ({ ...ROLE, place: oneOf(PLACES), agent }),
  },
  remove_agent: {
    about: ['Name the agent to remove.'],
    examples: [['Drop the waiter', { agent: 'waiter' }]],
    fields: (agent) => ({ agent }),
  },
  rename_agent: {
    about: ['Name the agent, and give its new name.'],
    examples: [['Call the cook Chef', { agent: 'cook', name: 'Chef' }]],
    fields: (agent) => ({ agent, name: ROLE.name }),
  },
  add_instruction: {
    about: ['Name the agent, and write the instruction to it as one sentence.'],
    examples: [['Make the waiter answer in French', { agent: 'waiter', instruction: 'Answer in French.' }]],
    fields: (agent) => ({ agent, instruction: text(200) }),
  },
  give_tools: {
    about: ['Name the agent, and the tools that it gets.', ABOUT_TOOLS],
    examples: [['Let the cook search the web', { agent: 'cook', tools: 'web' }]],
    fields: (agent) => ({ agent, tools: ROLE.tools }),
  },
  connect: {
    about: [`Name the two agents. relation: ${RELATIONS.join(', ')}.`],
    examples: [
      ['Let the waiter ask the cook', { from: 'waiter', relation: 'asks', to: 'cook' }],
      ['The host should review the cook', { from: 'cook', relation: 'is_reviewed_by', to: 'host' }],
    ],
    fields: (agent) => ({ from: agent, relation: oneOf(RELATIONS), to: agent }),
  },
  disconnect: {
    about: ['Name the two agents that no longer work together.'],
    examples: [['The host should stop asking the cook', { from: 'host', to: 'cook' }]],
    fields: (agent) => ({ from: agent, to: agent }),
  },
  make_lead: {
    about: ['Name the agent that will lead.'],
    examples: [['Put the cook in charge', { agent: 'cook' }]],
    fields: (agent) => ({ agent }),
  },
};

const EXAMPLE_TEAM = [{ id: 'host' }, { id: 'cook' }, { id: 'waiter' }];
/** A request for none of the actions. Without a way out, a model would have to make some change. */
export const OTHER = 'other';

function about(agents: Agent[], sentence: string): string {
  const names = agents.map((agent) =>
    nameOf(agent).toLowerCase() === agent.id ? agent.id : `${agent.id} (${nameOf(agent)})`,
  );
  return `Agents: ${names.join(', ')}\nRequest: ${sentence}`;
}

const inExampleTeam = ([asked, reply]: Example): Example => [about(EXAMPLE_TEAM, asked), reply];

/** A change takes two calls. This one only picks the action, so that the second has just that action's fields. */
export function actionForm(agents: Agent[], sentence: string): Form {
  const names = [...Object.keys(ACTIONS), OTHER];
  const examples: Example[] = [
    ...Object.entries(ACTIONS).map(([action, { examples: own }]): Example => [own[0][0], { action }]),
    ['What time is it?', { action: OTHER }],
    ['Have a new taster review the cook', { action: 'add_agent' }],
  ];
  const system = [
    `Which change to the team does the user ask for? Reply in JSON. action: ${names.join(', ')}.`,
  ];
  return form(system, examples.map(inExampleTeam), about(agents, sentence), { action: oneOf(names) });
}

export function detailForm(action: Action, agents: Agent[], sentence: string): Form {
  const { about: lines, examples, fields } = ACTIONS[action];
  const system = ['The user changes a team of agents. Reply in JSON.', ...lines];
  const existing = oneOf(agents.map(({ id }) => id));
  return form(system, examples.map(inExampleTeam), about(agents, sentence), fields(existing));
}
