import { CircleAlert, CircleCheck, CircleX, FileDiff } from 'lucide-react';
import { passRateOf, passesIn } from '@domain/checks';
import { asText } from '@domain/messages';
import type { CheckColumn, CheckResult, Expectations, Trial } from '@protocol/team/checks';
import type { Look } from '../../ui/looks/patterns';
import { counted } from '../../ui/text/format';

export const VERDICTS: Record<Trial['verdict'], Look> = {
  passed: { label: 'Passed', Icon: CircleCheck, tone: 'green' },
  changed: { label: 'Changed', Icon: FileDiff, tone: 'amber' },
  failed: { label: 'Failed', Icon: CircleX, tone: 'red' },
};

export const titleOf = ({ offline, model }: CheckColumn): string =>
  offline ? 'Offline' : (model ?? 'Team’s models');

export function rateOf(trials: Trial[]): string {
  const { count, percent } = passRateOf(trials);
  return `${count} · ${percent}`;
}

/** Undefined until there is something to show. */
export function lookOf({ trials, problem, offline }: CheckResult): Look | undefined {
  const [first] = trials;
  if (problem) return { label: 'Could not run', Icon: CircleAlert, tone: 'red' };
  if (!first || offline) return first && VERDICTS[first.verdict];
  return { ...VERDICTS[passesIn(trials) === trials.length ? 'passed' : 'failed'], label: rateOf(trials) };
}

export function summaryOf(expect: Expectations): string {
  const { contains = [], lacks = [], matches, asks = [], never_asks = [], output = {}, files = [] } = expect;
  const hops = asks.length + never_asks.length;
  const parts = [
    ...contains.map((phrase) => `“${phrase}”`),
    ...lacks.map((phrase) => `not “${phrase}”`),
    matches && `/${matches}/`,
    ...Object.entries(output).map(([field, value]) => `${field}: ${asText(value)}`),
    ...(Array.isArray(files) ? files : Object.keys(files)),
    expect.command && `\`${expect.command}\` passes`,
    expect.judge && `Model-judged: ${expect.judge}`,
    hops > 0 && `${counted(hops, 'rule')} on who asks`,
    expect.max_tokens && `≤ ${counted(expect.max_tokens, 'token')}`,
    expect.max_messages && `≤ ${counted(expect.max_messages, 'message')}`,
    expect.max_seconds && `≤ ${expect.max_seconds} s`,
  ];
  return parts.filter(Boolean).join(' · ') || 'Any answer';
}
