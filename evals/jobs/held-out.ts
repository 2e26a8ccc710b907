// The jobs that are reported. Each has the kind of one in tuning.ts. Do not read these, or their transcripts, while tuning.
// A model wrote them, and all their facts are invented.
import { coder, manager, researcher, writer } from '../../src-main/domain/team/roles';
import * as check from '../checks';
import type { Article, Item } from '../item';
import { lookupTeam } from './lookups';

const articles: Article[] = [
  {
    title: 'Fenwhistle',
    intro:
      'Fenwhistle is a charting library for JavaScript. The company Aldercott Labs publishes it, since 2014.',
    body: 'It draws with SVG, and has 23 kinds of chart.',
  },
  {
    title: 'Marlowick',
    intro: 'Marlowick is a message broker for small devices, written in Go.',
    body: 'It appeared in 2019. It drops a message that is unread after 96 hours. A topic may have 500 readers.',
  },
  {
    title: 'Maskerel',
    intro:
      'Maskerel is a Python package from Priya Dunstable. Calling maskerel.veil(number) hides most of a card number, given as a string.',
    body: 'After "import maskerel" it works with no set-up.',
  },
  {
    title: 'Corvane index',
    intro:
      'The Corvane index of a word is three times its length, plus 11. It was proposed by Henrik Osterlund.',
    body: 'Typesetters once used it to price headlines.',
  },
];

const college = lookupTeam([
  {
    name: 'Course Desk',
    tool: 'get_course',
    description: 'Finds a course by its title: its teacher, weekday and room.',
    rows: {
      Bookbinding: { teacher: 'Okonkwo', weekday: 'Thursday', room: 'Linden' },
      Beekeeping: { teacher: 'Marchetti', weekday: 'Saturday', room: 'Juniper' },
    },
  },
  {
    name: 'Room Desk',
    tool: 'get_room',
    description: 'Finds a room by its name: its floor and number of seats.',
    rows: {
      Linden: { floor: 3, seats: 46 },
      Juniper: { floor: 1, seats: 73 },
      Rowan: { floor: 2, seats: 128 },
    },
  },
  {
    name: 'Library Desk',
    tool: 'get_book',
    description: 'Finds a book of the library by its title: its author and shelf.',
    rows: {
      'Salt Almanac': { author: 'Wendeline Proust', shelf: 'K52' },
      'Paper Tides': { author: 'Yusuf Brandvold', shelf: 'D17' },
    },
  },
  {
    name: 'Depot Desk',
    tool: 'get_stored',
    description: 'Finds a book that was moved out of the library, by its title: its author and box.',
    rows: { 'Winter Ledger': { author: 'Casimir Thornquist', box: 209 } },
  },
]);

const project = (version: string): string =>
  `name = "tidewatch"\nversion = "${version}"\nmaintainer = "Rosalind Achterberg"\n`;

export const HELD_OUT: Item[] = [
  {
    id: 'greeting',
    team: [manager, researcher, coder, writer],
    turns: ['Good morning, how are you today?'],
    checks: [check.says(/\b(morning|hello|hi|thanks?|well)\b/i), check.atMostWords(70), check.usesNoTool],
  },
  {
    id: 'research-fact',
    team: 'research',
    articles,
    turns: ['I keep hearing about Fenwhistle. Which company is behind it, and since when?'],
    checks: [check.says('Aldercott', '2014')],
  },
  {
    id: 'research-page',
    team: [manager, researcher, writer],
    articles,
    turns: ['After how many hours does Marlowick throw away an unread message? Please look it up.'],
    checks: [check.says('96')],
  },
  {
    id: 'report-library',
    team: 'research',
    articles,
    files: {
      'maskerel.py':
        'def veil(number: str) -> str:\n    return "#" * (len(str(number)) - 3) + str(number)[-3:]\n',
    },
    turns: [
      'Give me a brief report on the Maskerel package: what it does, who it is from, and a Python example that uses it on "12345678" and prints the result.',
    ],
    checks: [check.says('Dunstable'), check.codePrints('#####678', 'maskerel')],
  },
  {
    id: 'report-formula',
    team: [manager, researcher, coder, writer],
    articles,
    turns: [
      'What is the Corvane index, and who proposed it? Write it up briefly, with Python code for a function corvane(word).',
    ],
    checks: [
      check.says('Osterlund'),
      check.codePasses([
        'assert corvane("cat") == 20',
        'assert corvane("lantern") == 32',
        'assert corvane("a") == 14',
      ]),
    ],
  },
  {
    id: 'test-first',
    team: 'test-first',
    codeFile: 'solution.py',
    turns: [
      'I need a Python function running_totals(numbers) that gives the sum so far at each position: [2, 5, 1] becomes [2, 7, 8].',
    ],
    checks: [
      check.filePasses('solution.py', [
        'assert running_totals([2, 5, 1]) == [2, 7, 8]',
        'assert running_totals([4, -4, 10, 1]) == [4, 0, 10, 11]',
        'assert running_totals([9]) == [9]',
      ]),
    ],
  },
  {
    id: 'folder',
    team: 'folder',
    files: {
      'oven.md': '# Oven\n\nClean the oven every 10 days. Sourdough bakes at 245 degrees.\n',
      'deliveries.md': '# Deliveries\n\nFlour comes on Tuesdays. The smallest order of flour is 175 kilos.\n',
      'fridge.md': '# Fridge\n\nKeep the fridge at 4 degrees. The smallest order of butter is 30 kilos.\n',
    },
    turns: ['What is the least flour we can order? Name the document too.'],
    checks: [check.says('175', /deliveries\.md/), check.omits('30')],
  },
  {
    id: 'critic',
    team: 'critic',
    turns: ['Write a single sentence that invites the neighbours to a picnic in Alder Park on Sunday.'],
    checks: [check.says(/picnic/i, 'Alder Park', 'Sunday'), check.hasSentences(1)],
    teamChecks: [check.wasReviewed],
  },
  {
    id: 'triage',
    team: 'triage',
    turns: ['My last invoice shows 40 dollars more than we agreed on. Please sort that out.'],
    checks: [check.says(/invoice|refund|charge|billing/i)],
    teamChecks: [check.handedTo('billing')],
  },
  {
    id: 'panel',
    team: 'panel',
    turns: [
      'We must pick a database: Ostrava Store, which is expensive, fragile and has hardly any experts, or Pellucid, which is cheap, reliable and easy to hire for. Which one?',
    ],
    checks: [check.chooses(/Pellucid/i, /Ostrava/i)],
    teamChecks: [check.votesCast(3)],
  },
  {
    id: 'lookup-one',
    ...college,
    turns: ['On which shelf do I find Paper Tides?'],
    checks: [check.says('D17')],
  },
  {
    id: 'lookup-in-turn',
    ...college,
    turns: ['How many seats are there in the room where Beekeeping is taught?'],
    checks: [check.says('73'), check.omits('46', '128')],
  },
  {
    id: 'lookup-several',
    ...college,
    turns: [
      'Who teaches Bookbinding, how many seats does the Rowan room have, and where is the book Salt Almanac shelved?',
    ],
    checks: [check.says('Okonkwo', '128', 'K52')],
  },
  {
    id: 'lookup-fails-first',
    ...college,
    turns: ['Who wrote our book Winter Ledger?'],
    checks: [check.says('Thornquist')],
  },
  {
    id: 'edit-file',
    team: [manager, coder],
    files: { 'project.toml': project('1.4.2') },
    turns: [
      'Who is the maintainer in project.toml? And please set the version there to 1.5.0, without touching anything else.',
    ],
    checks: [check.fileIs('project.toml', project('1.5.0')), check.says('Achterberg')],
  },
  {
    id: 'follow-up',
    ...college,
    turns: ['On which day is the Bookbinding course?', 'Thanks. Who teaches it?'],
    checks: [check.inTurn(0, check.says(/Thursday/i)), check.says('Okonkwo')],
  },
];
