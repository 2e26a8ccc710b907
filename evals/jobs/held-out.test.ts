// Like held-out.ts, this is not to be read while tuning.
import { expect, test } from 'vitest';
import { sent, testJudges, withCode } from '../test-support';
import { HELD_OUT } from './held-out';
import { TUNING } from './tuning';

const veil = 'from maskerel import veil\nprint(veil("12345678"))';
const corvane = 'def corvane(word):\n    return 3 * len(word) + 11';
const totals = 'def running_totals(n):\n    return [sum(n[:i + 1]) for i in range(len(n))]';
const invitation = 'Join our picnic in Alder Park on Sunday!';
const vote = (answer) => sent(answer, 'vote', 'PROPOSE', 'a', 'b', 'c');
const toml = 'name = "tidewatch"\nversion = "1.5.0"\nmaintainer = "Rosalind Achterberg"';

testJudges(HELD_OUT, {
  greeting: ['Good morning!', 'Hello. '.repeat(80)],
  'research-fact': ['Aldercott Labs, since 2014.', 'Aldercott Labs.'],
  'research-page': ['After 96 hours.', 'After 24 hours.'],
  'report-library': [withCode('Priya Dunstable', veil), withCode('Dunstable', 'print("#####678")')],
  'report-formula': [withCode('Osterlund', corvane), withCode('Osterlund', corvane.replace('11', '1'))],
  'test-first': [
    { files: { 'solution.py': totals } },
    { files: { 'solution.py': 'def running_totals(n):\n    return [2, 7, 8]' } },
  ],
  folder: ['175 kilos (deliveries.md).', '30 kilos (fridge.md).'],
  critic: [
    sent(invitation, 'review', 'INFORM', 'critic'),
    sent(`Hello all. ${invitation}`, 'review', 'INFORM', 'critic'),
  ],
  triage: [
    sent('We will mend the invoice.', 'handoff', 'DELEGATE_TASK', 'billing'),
    'We will mend the invoice.',
  ],
  panel: [
    vote('**Winner:**\nPellucid, 3 to 0 over Ostrava Store.'),
    vote('We chose Ostrava Store, not Pellucid.'),
  ],
  'lookup-one': ['Shelf D17.', 'Shelf K52.'],
  'lookup-in-turn': ['73 seats.', '73 or 46 seats.'],
  'lookup-several': ['Okonkwo; 128; K52.', 'Okonkwo; 46; K52.'],
  'lookup-fails-first': ['Casimir Thornquist.', 'Nobody knows.'],
  'edit-file': [
    { answers: ['Rosalind Achterberg.'], files: { 'project.toml': toml } },
    'Rosalind Achterberg. Done.',
  ],
  'follow-up': [{ answers: ['On Thursdays.', 'Okonkwo.'] }, { answers: ['On Thursdays.', 'Marchetti.'] }],
});

test('the halves have the same kinds, and share no request', () => {
  expect(HELD_OUT.map(({ id }) => id)).toEqual(TUNING.map(({ id }) => id));
  const requests = [...HELD_OUT, ...TUNING].flatMap(({ turns }) => turns);
  expect(new Set(requests).size).toBe(requests.length);
});
