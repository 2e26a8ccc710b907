// The repairs that are scored. Neither run them nor read their transcripts while you change the design. A model wrote them.
import { PACKAGE, type Repair, nodeTests, unittests } from './repair';

export const HELD_OUT_REPAIRS: Repair[] = [
  {
    id: 'median',
    request: 'One of the statistics tests is red. Find out why and repair it.',
    files: {
      'stats.py': `def mean(values):
    return sum(values) / len(values)


def median(values):
    ordered = sorted(values)
    return ordered[len(ordered) // 2]


def spread(values):
    return max(values) - min(values)
`,
      'test_stats.py': unittests('from stats import mean, median', {
        mean: 'self.assertEqual(mean([1, 2, 6]), 3)',
        median_of_odd: 'self.assertEqual(median([9, 1, 5]), 5)',
        median_of_even: 'self.assertEqual(median([4, 1, 3, 2]), 2.5)',
      }),
    },
    hidden: `from stats import median
assert (median([7]), median([10, 2]), median([6, 0, 8, 2, 4, 20])) == (7, 6, 5)`,
    mend: [
      [
        'stats.py',
        'ordered[len(ordered) // 2]',
        '(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2',
      ],
    ],
  },
  {
    id: 'number-sort',
    request: 'The leaderboard puts 9 points above 100 points.',
    files: {
      ...PACKAGE,
      'lib/scores.js': `export function highest(scores, count) {
  return [...scores].sort().reverse().slice(0, count);
}
`,
      'lib/board.js': `import { highest } from './scores.js';

export function leaderboard(scores) {
  return highest(scores, 3).map((score, place) => \`\${place + 1}. \${score}\`);
}
`,
      'test/board.test.js': nodeTests("import { leaderboard } from '../lib/board.js';", {
        'best first': "assert.deepEqual(leaderboard([9, 100, 25, 3]), ['1. 100', '2. 25', '3. 9']);",
      }),
    },
    hidden: `import { highest } from './lib/scores.js';
const scores = [5, 40, 300];
assert.deepEqual([highest(scores, 2), scores], [[300, 40], [5, 40, 300]]);`,
    mend: [['lib/scores.js', 'sort()', 'sort((a, b) => a - b)']],
  },
  {
    id: 'shared-default',
    request: "New tickets turn up with other tickets' labels on them.",
    files: {
      'desk/__init__.py': '',
      'desk/tickets.py': `class Ticket:
    def __init__(self, title, labels=[]):
        self.title = title
        self.labels = labels

    def label(self, name):
        if name not in self.labels:
            self.labels.append(name)
`,
      'tests/test_tickets.py': unittests('from desk.tickets import Ticket', {
        own_labels: 'Ticket("Printer").label("urgent")\nself.assertEqual(Ticket("Mouse").labels, [])',
      }),
    },
    hidden: `from desk.tickets import Ticket
a, b = Ticket("a"), Ticket("b", ["old"])
a.label("x"); a.label("x"); b.label("y")
assert (a.labels, b.labels, Ticket("c").labels) == (["x"], ["old", "y"], [])`,
    mend: [['desk/tickets.py', '= labels', '= list(labels)']],
  },
  {
    id: 'wrong-constant',
    request: 'Durations of more than a day are shown wrongly. Fix it without touching the tests.',
    files: {
      'units.py': 'MINUTES_PER_HOUR = 60\nHOURS_PER_DAY = 12\n',
      'durations.py': `from units import HOURS_PER_DAY, MINUTES_PER_HOUR


def describe_minutes(minutes):
    hours, minutes = divmod(minutes, MINUTES_PER_HOUR)
    days, hours = divmod(hours, HOURS_PER_DAY)
    return f"{days}d {hours}h {minutes}m"
`,
      'test_durations.py': unittests('from durations import describe_minutes', {
        short: 'self.assertEqual(describe_minutes(75), "0d 1h 15m")',
        long: 'self.assertEqual(describe_minutes(1505), "1d 1h 5m")',
      }),
    },
    hidden: `import units
from durations import describe_minutes
assert units.HOURS_PER_DAY == 24 and describe_minutes(780) == "0d 13h 0m"`,
    mend: [['units.py', '= 12', '= 24']],
  },
  {
    id: 'swapped-arguments',
    request: 'The volume control is stuck at its maximum. Get it working again.',
    files: {
      'player/__init__.py': '',
      'player/numbers.py': `def clamp(value, low, high):
    return max(low, min(value, high))
`,
      'player/volume.py': `from player.numbers import clamp


def turned(volume, clicks):
    return clamp(volume + 5 * clicks, 100, 0)
`,
      'tests/test_volume.py': unittests('from player.volume import turned', {
        down: 'self.assertEqual(turned(50, -2), 40)',
        top: 'self.assertEqual(turned(95, 3), 100)',
      }),
    },
    hidden: `from player.numbers import clamp
from player.volume import turned
assert (turned(5, -4), turned(0, 1), clamp(7, 1, 3), clamp(2, 1, 3)) == (0, 5, 3, 2)`,
    mend: [['player/volume.py', '100, 0', '0, 100']],
  },
  {
    id: 'falsy-setting',
    request: 'Setting retries to 0 has no effect: the default is used instead.',
    files: {
      ...PACKAGE,
      'src/settings.js': `const DEFAULTS = { retries: 3, verbose: true, prefix: 'app' };

export function withDefaults(given) {
  const settings = {};
  for (const key of Object.keys(DEFAULTS)) {
    settings[key] = given[key] || DEFAULTS[key];
  }
  return settings;
}
`,
      'test/settings.test.js': nodeTests("import { withDefaults } from '../src/settings.js';", {
        'fills in what is missing': 'assert.equal(withDefaults({}).retries, 3);',
        'keeps a zero': 'assert.equal(withDefaults({ retries: 0 }).retries, 0);',
      }),
    },
    hidden: `import { withDefaults } from './src/settings.js';
assert.deepEqual(withDefaults({ verbose: false, prefix: '', other: 1 }), { retries: 3, verbose: false, prefix: '' });`,
    mend: [['src/settings.js', '||', '??']],
  },
  {
    id: 'queue-order',
    request: 'npm test fails on the print queue. Jobs must come out in the order in which they went in.',
    files: {
      ...PACKAGE,
      'src/queue.js': `export class PrintQueue {
  constructor() {
    this.jobs = [];
  }

  submit(job) {
    this.jobs.push(job);
  }

  peek() {
    return this.jobs[0];
  }

  take() {
    return this.jobs.pop();
  }
}
`,
      'test/queue.test.js': nodeTests("import { PrintQueue } from '../src/queue.js';", {
        'first in, first out':
          "const queue = new PrintQueue();\nqueue.submit('a');\nqueue.submit('b');\nassert.equal(queue.take(), 'a');",
      }),
    },
    hidden: `import { PrintQueue } from './src/queue.js';
const queue = new PrintQueue();
for (const job of [1, 2, 3]) queue.submit(job);
assert.deepEqual([queue.peek(), queue.take(), queue.take(), queue.take(), queue.take()], [1, 1, 2, 3, undefined]);`,
    mend: [['src/queue.js', 'pop', 'shift']],
  },
  {
    id: 'no-test-for-it',
    request:
      'is_leap_year says that 1900 was a leap year, which is wrong. A century is one only if it divides by 400.',
    files: {
      'dates.py': `def is_leap_year(year):
    return year % 4 == 0


def days_in_year(year):
    return 366 if is_leap_year(year) else 365
`,
      'test_dates.py': unittests('from dates import days_in_year', {
        common: 'self.assertEqual(days_in_year(2023), 365)',
        leap: 'self.assertEqual(days_in_year(2024), 366)',
      }),
    },
    hidden: `from dates import days_in_year
assert [days_in_year(year) for year in (1900, 2000, 2100, 1996)] == [365, 366, 365, 366]`,
    mend: [['dates.py', 'year % 4 == 0', 'year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)']],
  },
  {
    id: 'two-faults',
    request: 'CI is failing on this branch. Make it green.',
    files: {
      'stock/__init__.py': '',
      'stock/parse.py': `def parse_line(line):
    """Turns "bolts, 12" into ("bolts", 12)."""
    name, count = line.split(",")
    return name.strip(), count.strip()
`,
      'stock/levels.py': `def running_low(counts, limit):
    """The names of which there are at most limit."""
    return sorted(name for name, count in counts.items() if count < limit)
`,
      'tests/test_stock.py': unittests(
        'from stock.levels import running_low\nfrom stock.parse import parse_line',
        {
          at_the_limit: 'self.assertEqual(running_low({"nuts": 5, "bolts": 9}, 5), ["nuts"])',
          parse: 'self.assertEqual(parse_line("bolts, 12"), ("bolts", 12))',
        },
      ),
    },
    hidden: `from stock.levels import running_low
from stock.parse import parse_line
assert parse_line(" pins ,7") == ("pins", 7) and running_low({"c": 2, "a": 1, "b": 3}, 2) == ["a", "c"]`,
    mend: [
      ['stock/parse.py', 'count.strip()', 'int(count)'],
      ['stock/levels.py', 'count < limit', 'count <= limit'],
    ],
  },
  {
    id: 'long-file',
    request: 'A temperature conversion gives the wrong result. The test shows it.',
    files: {
      'convert.py': Array.from({ length: 300 }, (_, at) =>
        at === 170
          ? 'def to_celsius(fahrenheit):\n    return fahrenheit - 32 * 5 / 9\n'
          : `def scale_by_${at}(value):\n    return value * ${at}\n`,
      ).join('\n\n'),
      'test_convert.py': unittests('import convert', {
        boiling: 'self.assertAlmostEqual(convert.to_celsius(212), 100)',
        scale: 'self.assertEqual(convert.scale_by_7(2), 14)',
      }),
    },
    hidden: `import convert
assert abs(convert.to_celsius(32)) < 1e-9 and abs(convert.to_celsius(-40) + 40) < 1e-9 and convert.scale_by_299(1) == 299`,
    mend: [['convert.py', 'fahrenheit - 32', '(fahrenheit - 32)']],
  },
];
