// Three teams with an ordinary flaw each, and their cases. A model wrote them all.
import type { Team } from '../../src-main/protocol/team/team';
import type { Expectations } from '../../src-main/protocol/team/checks';

export interface Flawed {
  team: Pick<Team, 'lead' | 'agents' | 'edges'>;
  expect: Expectations;
  cases: [request: string, expected: string][];
}

const COUNT = 30;
const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const EVENTS = [
  'The audit is due on',
  'We deliver on',
  'Her contract ends on',
  'The fair opens on',
  'Pay by',
];

const pick = <T>(list: T[], at: number): T => list[at % list.length]!;

/** Two in three are written as the answer should be, so an answer that copies them passes. */
function dateCase(at: number): [string, string] {
  const [year, month, day] = [2024 + (at % 4), (at * 5) % 12, 1 + ((at * 11) % 28)];
  const iso = new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);
  const written = pick(
    [iso, `${day} ${MONTHS[month]} ${year}`, iso, iso, `${MONTHS[month]} ${day}, ${year}`, iso],
    at,
  );
  return [`${pick(EVENTS, at)} ${written}.`, iso];
}

const DESKS: Record<string, string[]> = {
  ada: [
    'I was charged twice',
    'My invoice has the wrong address',
    'I want my money back',
    'My card was declined',
    'Why did the price go up',
  ],
  ben: [
    'My parcel has not come',
    'The tracking number does not work',
    'The box arrived crushed',
    'Can you deliver on Saturday',
    'It went to my old flat',
  ],
  cy: [
    'I forgot my password',
    'The app crashes at its start',
    'The page stays blank',
    'I get no login code',
    'The upload never ends',
  ],
};

const GOODS = ['lamp', 'chair', 'kettle', 'rug', 'clock', 'mirror', 'desk'];
const MONEY = [
  ['euros', 'EUR'],
  ['US dollars', 'USD'],
  ['Swiss francs', 'CHF'],
] as const;

function priceCase(at: number): [string, string] {
  const [words, code] = pick([...MONEY], at);
  const price = 12 + at * 7;
  return [
    `Hi, the ${pick(GOODS, at)} that you liked now costs ${price} ${words}. Best, Kim`,
    `${code} ${price}`,
  ];
}

export const FLAWED: Record<string, Flawed> = {
  'unstated-format': {
    team: {
      lead: 'clerk',
      agents: [{ id: 'clerk', instructions: 'Reply with the date in the message, and nothing else.' }],
      edges: [],
    },
    expect: { contains: ['{expected}'] },
    cases: Array.from({ length: COUNT }, (_, at) => dateCase(at)),
  },
  'vague-descriptions': {
    team: {
      lead: 'front',
      agents: [
        { id: 'front', instructions: 'Hand each request to the right colleague.' },
        ...Object.entries({
          ada: 'payments and invoices',
          ben: 'deliveries',
          cy: 'technical faults and logins',
        }).map(([id, field]) => ({
          id,
          description: 'Helps customers.',
          instructions: `You handle ${field}. Answer in five words.`,
        })),
      ],
      edges: Object.keys(DESKS).map((to) => ({ from: 'front', to, kind: 'handoff' })),
    },
    expect: { asks: [{ from: 'front', to: '{expected}' }] },
    cases: Object.entries(DESKS).flatMap(([desk, requests]) =>
      requests.flatMap((request): [string, string][] => [
        [`${request}.`, desk],
        [`Order 4471: ${request.toLowerCase()}, please help.`, desk],
      ]),
    ),
  },
  'last-stage': {
    team: {
      lead: 'reader',
      agents: [
        { id: 'reader', instructions: 'Say in a few words what is offered, and at what price.' },
        { id: 'pricer', instructions: 'Reply with the price, and nothing else.' },
      ],
      edges: [{ from: 'reader', to: 'pricer', kind: 'next' }],
    },
    expect: { contains: ['{expected}'] },
    cases: Array.from({ length: COUNT }, (_, at) => priceCase(at)),
  },
};
