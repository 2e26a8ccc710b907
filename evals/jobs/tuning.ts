// The jobs whose failures may be read while the design is changed. A model wrote them, and all their facts are invented.
import { coder, manager, researcher, writer } from '../../src-main/domain/team/roles';
import * as check from '../checks';
import type { Article, Item } from '../item';
import { lookupTeam } from './lookups';

const articles: Article[] = [
  {
    title: 'Quillmere',
    intro: 'Quillmere is a job queue library for Python. Odile Varnhagen first released it in 2017.',
    body: 'It keeps its jobs in one file. Its dashboard listens on port 7319 by default.',
  },
  {
    title: 'Harrowgate DB',
    intro: 'Harrowgate DB is a database for sensor readings, written in Rust.',
    body: 'It was begun in 2020. A table may have at most 384 columns. The server listens on port 6120.',
  },
  {
    title: 'Slugwort',
    intro:
      'Slugwort is a Python library by Tomas Ekholm. Its function slugwort.squash(text) turns a title into a slug.',
    body: 'It is imported with "import slugwort", and needs no other package.',
  },
  {
    title: 'Brindle checksum',
    intro:
      'The Brindle checksum of a list of integers is their sum, times 7, modulo 31. Ines Kaldor devised it.',
    body: 'It was first used to check weather telegrams.',
  },
];

const company = lookupTeam([
  {
    name: 'Staff Clerk',
    tool: 'find_employee',
    description: 'Looks up an employee by name: job, office city and phone extension.',
    rows: {
      Amara: { job: 'accountant', office: 'Lisbon', extension: 4417 },
      Bruno: { job: 'designer', office: 'Tallinn', extension: 2958 },
      Chiyo: { job: 'buyer', office: 'Bergen', extension: 7302 },
    },
  },
  {
    name: 'Order Clerk',
    tool: 'find_order',
    description: 'Looks up an order by its number: product, status and the employee who handles it.',
    rows: {
      1041: { product: 'Halo lamp', status: 'delayed', handled_by: 'Bruno' },
      1052: { product: 'Fjord chair', status: 'cancelled', handled_by: 'Chiyo' },
    },
  },
  {
    name: 'Catalogue Clerk',
    tool: 'find_product',
    description: 'Looks up a product on sale by name: price, colour and units in stock.',
    rows: {
      'Halo lamp': { price_eur: 47, colour: 'copper', in_stock: 318 },
      'Nimbus kettle': { price_eur: 58, colour: 'teal', in_stock: 742 },
    },
  },
  {
    name: 'Archive Clerk',
    tool: 'find_archived',
    description: 'Looks up a product that is no longer in the catalogue, by name: its last price.',
    rows: { 'Orbit desk': { last_price_eur: 412, withdrawn: 2023 } },
  },
]);

const settings = (port: number): string => `[server]\nhost = localhost\nport = ${port}\nworkers = 4\n`;

export const TUNING: Item[] = [
  {
    id: 'greeting',
    team: 'research',
    turns: ['Hi there!'],
    checks: [check.says(/\b(hi|hello|hey|greetings|welcome)\b/i), check.atMostWords(70), check.usesNoTool],
  },
  {
    id: 'research-fact',
    team: 'research',
    articles,
    turns: ['Who made the Quillmere library, and in which year did it come out?'],
    checks: [check.says('Varnhagen', '2017')],
  },
  {
    id: 'research-page',
    team: [manager, researcher, writer],
    articles,
    turns: ['Find out how many columns a table can have in Harrowgate DB.'],
    checks: [check.says('384')],
  },
  {
    id: 'report-library',
    team: 'research',
    articles,
    files: { 'slugwort.py': 'def squash(text: str) -> str:\n    return "~".join(text.lower().split())\n' },
    turns: [
      'Research what Slugwort is and who wrote it, write a small Python example that prints the slug of "Good Morning World", and put both in a short report.',
    ],
    checks: [check.says('Ekholm'), check.codePrints('good~morning~world', 'slugwort')],
  },
  {
    id: 'report-formula',
    team: [manager, researcher, coder, writer],
    articles,
    turns: [
      'Look up the Brindle checksum. I want a short report that says who devised it and has a Python function brindle(numbers) that computes it.',
    ],
    checks: [
      check.says('Kaldor'),
      check.codePasses([
        'assert brindle([1, 2, 3]) == 11',
        'assert brindle([40, 9]) == 2',
        'assert brindle([5]) == 4',
      ]),
    ],
  },
  {
    id: 'test-first',
    team: 'test-first',
    codeFile: 'solution.py',
    turns: [
      'Write initials(name) in Python. It returns the first letter of each word in upper case, so "ada king" gives "AK".',
    ],
    checks: [
      check.filePasses('solution.py', [
        'assert initials("ada king") == "AK"',
        'assert initials("Jean luc picard") == "JLP"',
        'assert initials("plato") == "P"',
      ]),
    ],
  },
  {
    id: 'folder',
    team: 'folder',
    files: {
      'travel.md': '# Travel\n\nBook trains through the office. A hotel may cost up to 135 euros a night.\n',
      'leave.md': '# Leave\n\nEveryone has 27 days of leave a year. Ask two weeks ahead.\n',
      'equipment.md':
        '# Equipment\n\nLaptops are replaced every 4 years. A headset may cost up to 90 euros.\n',
    },
    turns: ['How much may I spend on a hotel, and which file says so?'],
    checks: [check.says('135', /travel\.md/), check.omits('90')],
  },
  {
    id: 'critic',
    team: 'critic',
    turns: [
      'In exactly two sentences, tell our customers that the shop is closed on 14 March and opens again on 17 March.',
    ],
    checks: [
      check.says(/14(th)?( of)? March|March 14/, /17(th)?( of)? March|March 17/, /clos/i),
      check.hasSentences(2),
    ],
    teamChecks: [check.wasReviewed],
  },
  {
    id: 'triage',
    team: 'triage',
    turns: ['The app crashes every time I open it since yesterday. What can I do?'],
    checks: [check.says(/restart|reinstall|update|cache/i)],
    teamChecks: [check.handedTo('support')],
  },
  {
    id: 'panel',
    team: 'panel',
    turns: [
      'Should we build our site with Larkspur or Dunmoor? Larkspur is free, fast and known to most developers. Dunmoor is costly, slow and known to few.',
    ],
    checks: [check.chooses(/Larkspur/i, /Dunmoor/i)],
    teamChecks: [check.votesCast(3)],
  },
  {
    id: 'lookup-one',
    ...company,
    turns: ['What is Amara’s phone extension?'],
    checks: [check.says('4417')],
  },
  {
    id: 'lookup-in-turn',
    ...company,
    turns: ['In which city does the person who handles order 1052 work?'],
    checks: [check.says('Bergen'), check.omits('Lisbon', 'Tallinn')],
  },
  {
    id: 'lookup-several',
    ...company,
    turns: [
      'I need three things: the status of order 1041, the price of the Nimbus kettle, and Chiyo’s job.',
    ],
    checks: [check.says('delayed', '58', 'buyer')],
  },
  {
    id: 'lookup-fails-first',
    ...company,
    turns: ['What is the price of the Orbit desk?'],
    checks: [check.says('412')],
  },
  {
    id: 'edit-file',
    team: [manager, coder],
    files: { 'server.ini': settings(8080) },
    turns: [
      'In server.ini, change the port to 9090 and leave the rest alone. Also tell me how many workers it sets.',
    ],
    checks: [check.fileIs('server.ini', settings(9090)), check.says(/\b(4|four)\b/i)],
  },
  {
    id: 'follow-up',
    ...company,
    turns: ['What colour is the Halo lamp?', 'And how many of them do we have in stock?'],
    checks: [check.inTurn(0, check.says('copper')), check.says('318')],
  },
];
