import { expect, test } from 'vitest';
import type { Team } from '../../../protocol/team/team';
import type { Trigger } from '../../../protocol/team/trigger';
import { checkTriggers } from './check';
import { describeTrigger } from './kinds';
import { fieldsOfBody, promptOf } from './prompt';
import { stepOfSchedule, timesAfter } from './schedule';

const MINUTE = 60_000;
const teamWith = (...triggers: Partial<Trigger>[]): Team => ({
  version: 1,
  name: 'T',
  lead: 'a',
  agents: [{ id: 'a' }],
  edges: [],
  triggers: triggers.map((one) => ({ prompt: 'Go', ...one })),
});

/** The readings of the clock at which a schedule fires. */
function firedAt(schedule: string, clock: number[]): string[] {
  let cursor: number | null = null;
  return clock.flatMap((now) => {
    const next =
      cursor === null ? undefined : timesAfter({ schedule, timezone: 'Europe/Berlin' }, cursor, 1)[0];
    const step = stepOfSchedule(cursor, next, now);
    if (step) cursor = now;
    return step === 'fire' ? new Date(now).toISOString().slice(5, 16) : [];
  });
}

const at = (...times: string[]): number[] => times.map((time) => Date.parse(`2027-${time}Z`));
const ticks = (from: string, count: number): number[] =>
  Array.from({ length: count }, (_, index) => at(from)[0]! + index * 30 * MINUTE + 300);

test('a time that the clocks skip, or repeat, fires once', () => {
  expect(firedAt('30 2 * * *', ticks('03-27T23:00', 56))).toEqual([
    expect.stringMatching(/^03-28T01:[03]0/),
    '03-29T00:30',
  ]);
  expect(firedAt('30 2 * * *', ticks('10-30T23:00', 56))).toEqual(['10-31T00:30', '11-01T01:30']);
});

test('a sleep is caught up once, and a clock that goes back repeats nothing unless it was wrong', () => {
  const daily = '0 8 * * *';
  expect(firedAt(daily, at('01-01T06:00', '01-09T12:00', '01-09T12:01', '01-10T07:00'))).toEqual([
    '01-09T12:00',
    '01-10T07:00',
  ]);
  expect(firedAt(daily, at('01-01T06:00', '01-01T07:00', '01-01T06:30', '01-01T07:00'))).toEqual([
    '01-01T07:00',
  ]);
  expect(firedAt(daily, at('01-01T06:00', '12-01T00:00', '01-01T06:01', '01-01T07:00'))).toEqual([
    '12-01T00:00',
    '01-01T07:00',
  ]);
});

test.each<[Partial<Trigger>[], RegExp]>([
  [[{}], /exactly one of/],
  [[{ schedule: '0 8 * * *', webhook: 'a' }], /exactly one of/],
  [[{ schedule: 'every morning' }], /"every morning" is no cron pattern/],
  [[{ schedule: '2027-01-01T08:00:00' }], /is no cron pattern/],
  [[{ schedule: '61 8 * * *' }], /is no cron pattern: .*61/],
  [[{ schedule: '0 8 30 2 *' }], /no day that exists/],
  [[{ schedule: '0 8 * * *', timezone: 'Mars/Base' }], /"Mars\/Base" is no timezone/],
  [[{ schedule: '@daily', prompt: 'Read {path}' }], /nothing for \{path\}/],
  [[{ webhook: 'a/b' }], /only letters/],
  [[{ webhook: 'a' }, { webhook: 'a' }], /Two triggers have the webhook "a"/],
  [[{ folder: '../inbox/*' }], /inside the workspace/],
  [[{ folder: '/etc/*' }], /inside the workspace/],
])('%j is refused', (triggers, message) => {
  expect(checkTriggers(teamWith(...triggers))[0]).toMatchObject({
    severity: 'blocking',
    message: expect.stringMatching(message),
  });
});

test('sound triggers pass, and are put into words', () => {
  const team = teamWith(
    { schedule: '5 7 * * 1-5', timezone: 'UTC', prompt: 'From {since} to {now}' },
    { schedule: '*/2 * * * * *' },
    { webhook: 'new-ticket', prompt: '{anything}' },
    { folder: 'inbox/*.{pdf,txt}', prompt: 'Read {path}' },
  );
  expect(checkTriggers(team)).toEqual([]);
  expect(team.triggers!.map(describeTrigger)).toEqual([
    'Every weekday at 07:05, UTC',
    'Schedule */2 * * * * *',
    'Webhook new-ticket',
    'New file in inbox/*.{pdf,txt}',
  ]);
});

test('a body fills the prompt once, as text', () => {
  const fill = (prompt: string, body: unknown) =>
    promptOf(teamWith(), { webhook: 'a', prompt }, fieldsOfBody(body));
  expect(fill('{a} {issue.n}', { a: '{issue.n} ${env:HOME}', issue: { n: 7 } })).toBe(
    '{issue.n} ${env:HOME} 7',
  );
  expect([fill('{body}', 'plain'), fill('{body}', { body: 'own' })]).toEqual(['plain', 'own']);
  expect(() => fill('{a}', { a: ' ' })).toThrow('empty');
  expect(() => fill('{a}{a}', { a: 'x'.repeat(100_001) })).toThrow('200000 characters');
});
