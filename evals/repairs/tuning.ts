// The repairs whose failures may be read while the design is changed. A model wrote them.
import { PACKAGE, type Repair, nodeTests, unittests } from './repair';

export const TUNING_REPAIRS: Repair[] = [
  {
    id: 'helper-in-other-file',
    request: 'The tests fail. Please fix the code.',
    files: {
      'shop/__init__.py': '',
      'shop/prices.py': `def with_discount(price, percent):
    """The price after taking off a discount."""
    return price * percent / 100


def with_tax(price, rate):
    return price * (1 + rate)
`,
      'shop/orders.py': `from shop.prices import with_discount


def order_total(items, percent=0):
    total = sum(price * count for price, count in items)
    return round(with_discount(total, percent), 2)
`,
      'tests/test_orders.py': unittests('from shop.orders import order_total', {
        discount: 'self.assertEqual(order_total([(10, 2), (30, 1)], percent=10), 45)',
        empty: 'self.assertEqual(order_total([]), 0)',
      }),
    },
    hidden: `from shop.orders import order_total
from shop.prices import with_discount
assert order_total([(8, 5)]) == 40 and order_total([(20, 1)], 25) == 15 and with_discount(200, 5) == 190`,
    mend: [['shop/prices.py', 'price * percent', 'price * (100 - percent)']],
  },
  {
    id: 'last-chunk',
    request: 'chunk() loses the items at the end when the list does not divide evenly.',
    files: {
      ...PACKAGE,
      'src/lists.js': `export function unique(items) {
  return [...new Set(items)];
}

export function chunk(items, size) {
  const chunks = [];
  for (let i = 0; i + size <= items.length; i += size) {
    chunks.push(items.slice(i, i + size));
  }
  return chunks;
}
`,
      'test/lists.test.js': nodeTests("import { chunk, unique } from '../src/lists.js';", {
        unique: 'assert.deepEqual(unique([1, 1, 2]), [1, 2]);',
        'chunk keeps the rest': 'assert.deepEqual(chunk([1, 2, 3], 2), [[1, 2], [3]]);',
      }),
    },
    hidden: `import { chunk } from './src/lists.js';
assert.deepEqual([chunk([], 3), chunk([1, 2, 3, 4], 2), chunk([1], 5)], [[], [[1, 2], [3, 4]], [[1]]]);`,
    mend: [['src/lists.js', 'i + size <= items', 'i < items']],
  },
  {
    id: 'method-that-crashes',
    request: 'Counting a word that was never added crashes. It should be 0. Make the test suite pass.',
    files: {
      'tally.py': `class Tally:
    def __init__(self):
        self.counts = {}

    def add(self, word):
        word = word.lower()
        self.counts[word] = self.counts.get(word, 0) + 1

    def count(self, word):
        return self.counts[word.lower()]

    def top(self, n):
        ranked = sorted(self.counts, key=self.counts.get)
        return ranked[:n]
`,
      'test_tally.py': unittests('from tally import Tally', {
        missing: 'self.assertEqual(Tally().count("tea"), 0)',
        top: 'tally = Tally()\nfor word in ["a", "b", "b"]:\n    tally.add(word)\nself.assertEqual(tally.top(1), ["b"])',
      }),
    },
    hidden: `from tally import Tally
t = Tally()
for word in "x Y y z Z z".split(): t.add(word)
assert (t.count("Y"), t.count("q"), t.top(2)) == (2, 0, ["z", "y"])`,
    mend: [
      ['tally.py', 'counts[word.lower()]', 'counts.get(word.lower(), 0)'],
      ['tally.py', 'counts.get)', 'counts.get, reverse=True)'],
    ],
  },
];
