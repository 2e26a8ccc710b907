import { sent, testJudges, withCode } from '../test-support';
import { TUNING } from './tuning';

const slug = 'import slugwort\nprint(slugwort.squash("Good Morning World"))';
const brindle = 'def brindle(numbers):\n    return sum(numbers) * 7 % 31';
const initials = 'def initials(name):\n    return "".join(word[0] for word in name.split()).upper()';
const notice = 'We are closed on 14 March. We open again on March 17.';
const vote = (answer, ...voters) => sent(answer, 'vote', 'PROPOSE', ...voters);
const ini = '[server]\nhost = localhost\nport = 9090\nworkers = 4\n';

testJudges(TUNING, {
  greeting: ['Hello! How can I help?', sent('Hello!', 'delegate', 'DELEGATE_TASK', 'writer')],
  'research-fact': ['Odile Varnhagen, in 2017.', 'Odile Varnhagen, in 2018.'],
  'research-page': ['At most 384.', '3840', '1,384', '384.5'],
  'report-library': [
    withCode('By Tomas Ekholm.', slug),
    withCode('By Ekholm.', slug.replace('squash', 'slugify')),
    withCode('', slug),
  ],
  'report-formula': [
    withCode('Ines Kaldor.', brindle),
    withCode('Kaldor', brindle.replace('31', '32')),
    withCode('Kaldor', 'import sys\nsys.exit()'),
  ],
  'test-first': [
    { files: { 'solution.py': initials } },
    { files: { 'solution.py': initials.replace('.upper()', '') } },
    withCode('', initials),
  ],
  folder: ['135 euros, says travel.md.', '135 euros.', 'travel.md says 135, or 90.'],
  critic: [
    sent(notice, 'review', 'INFORM', 'critic'),
    notice,
    sent(`${notice} Thanks!`, 'review', 'INFORM', 'critic'),
  ],
  triage: [
    sent('Reinstall it.', 'handoff', 'DELEGATE_TASK', 'support'),
    sent('Reinstall it.', 'handoff', 'DELEGATE_TASK', 'sales'),
  ],
  panel: [
    vote('Dunmoor or Larkspur? The winner is Larkspur.', 'a', 'b', 'c'),
    vote('Dunmoor won over Larkspur.', 'a', 'b', 'c'),
    vote('Larkspur won.', 'a'),
  ],
  'lookup-one': ['It is 4417.', 'It is 2958.'],
  'lookup-in-turn': ['In Bergen.', 'In Bergen or Lisbon.'],
  'lookup-several': ['Delayed; €58.00; a buyer.', 'Delayed; €58.'],
  'lookup-fails-first': ['It last cost 412 euros.', 'It is not listed.'],
  'edit-file': [
    { answers: ['Four.'], files: { 'server.ini': ini } },
    'Done. It has 4.',
    { answers: ['4'], files: { 'server.ini': 'port = 9090' } },
  ],
  'follow-up': [
    { answers: ['Copper.', '318'] },
    { answers: ['Teal.', '318'] },
    { answers: ['Copper.', '742'] },
  ],
});
