import { caseInWords } from '../../../domain/scores/words';
import type { Trial } from '../../../protocol/team/checks';

/** All the runs of one check on one model. */
export interface Outcome {
  id: string;
  name: string;
  model: string;
  passed: boolean;
  trials: Trial[];
  /** Why it could not be run. */
  error?: string;
}

/** XML cannot hold most control characters, even as references. */
function escaped(text: string): string {
  return text
    .replace(/[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, '\uFFFD')
    .replace(/[<>&"\r]/g, (char) => `&#${char.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${pairs.join('')}>${content}</${name}>`;
}

/** Why a run did not pass, a line or a diff each. */
export function faultsOf({ failures, drifts }: Trial): string[] {
  return [...failures, ...drifts.map(({ message, diff }) => (diff ? `${message}\n${diff}` : message))];
}

const secondsOf = (outcomes: Outcome[]): string =>
  (outcomes.flatMap(({ trials }) => trials).reduce((sum, one) => sum + one.milliseconds, 0) / 1000).toFixed(
    3,
  );

const totalsOf = (outcomes: Outcome[]): Record<string, string | number> => ({
  tests: outcomes.length,
  failures: outcomes.filter(({ passed, error }) => !passed && error === undefined).length,
  errors: outcomes.filter(({ error }) => error !== undefined).length,
  time: secondsOf(outcomes),
});

function testCase(suite: string, outcome: Outcome): string {
  const { name, passed, trials, error } = outcome;
  const unpassed = trials.filter(({ verdict }) => verdict !== 'passed');
  const rate = `${trials.length - unpassed.length} of ${trials.length} passed`;
  const log = escaped(
    trials
      .map((one) =>
        [
          `Run ${one.run_id}: ${one.verdict}`,
          ...(one.case.row ? [caseInWords(one.case)] : []),
          ...faultsOf(one),
        ].join('\n'),
      )
      .join('\n'),
  );
  const [first] = unpassed;
  const message = `${rate}. ${first?.failures[0] ?? first?.drifts[0]?.message}`;
  const content =
    error !== undefined
      ? element('error', { message: error })
      : passed
        ? element('system-out', {}, `${rate}\n${log}`)
        : element('failure', { message, type: first?.verdict ?? 'failed' }, log);
  return `    ${element('testcase', { classname: suite, name, time: secondsOf([outcome]) }, content)}\n`;
}

/** A suite for each model, and in it a case for each check. */
export function junitOf(teamName: string, outcomes: Outcome[]): string {
  const suites = [...new Set(outcomes.map(({ model }) => model))].map((model) => {
    const own = outcomes.filter((outcome) => outcome.model === model);
    const name = `${teamName} (${model})`;
    const cases = own.map((outcome) => testCase(name, outcome)).join('');
    return `  ${element('testsuite', { name, ...totalsOf(own) }, `\n${cases}  `)}\n`;
  });
  const all = element('testsuites', { name: teamName, ...totalsOf(outcomes) }, `\n${suites.join('')}`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${all}\n`;
}
