import type { Team, TeamIssue } from '../../../protocol/team/team';
import type { Trigger } from '../../../protocol/team/trigger';
import { attempt } from '../../attempt';
import { describeProblem, toProblem } from '../../problem';
import { missingInputs, valuesOf } from '../../team/inputs';
import { kindOf, kindsOf, sourceOf } from './kinds';
import { fieldsOfSchedule, promptOf } from './prompt';
import { timesAfter } from './schedule';

type Fault = [key: string, message: string];

function faultOfSchedule(trigger: Trigger): Fault | undefined {
  const timeZone = trigger.timezone?.trim();
  if (timeZone && !attempt(() => new Intl.DateTimeFormat('en', { timeZone })))
    return ['timezone', `"${timeZone}" is no timezone. Give one such as Europe/Berlin or UTC.`];
  const schedule = `The schedule "${sourceOf(trigger)}"`;
  const example = 'For every day at 8:00, write "0 8 * * *".';
  // The library would take a text with a colon for one date.
  if (!/^(@\w+|[^\s:]+( +[^\s:]+){4,6})$/.test(sourceOf(trigger)))
    return ['schedule', `${schedule} is no cron pattern, which has five parts. ${example}`];
  try {
    if (timesAfter(trigger, 0, 1).length === 0) return ['schedule', `${schedule} names no day that exists.`];
  } catch (error) {
    const cause = toProblem(error).message.replace(/^CronPattern: |\.$/g, '');
    return ['schedule', `${schedule} is no cron pattern: ${cause}. ${example}`];
  }
  return undefined;
}

function faultOfSource(team: Team, trigger: Trigger, index: number): Fault | undefined {
  const [kind, source] = [kindOf(trigger), sourceOf(trigger)];
  if (kind === 'schedule') return faultOfSchedule(trigger);
  if (kind === 'folder') {
    if (source && !/^([/\\!]|~[/\\]|[a-z]:)|(^|[/\\{,])\.\.([/\\},]|$)/i.test(source)) return undefined;
    return [kind, 'A trigger’s folder is a glob inside the workspace, such as inbox/*.pdf.'];
  }
  if (!/^\w[\w.-]*$/.test(source)) return [kind, 'A webhook’s name has only letters, digits, _, . and -.'];
  const isTaken = team.triggers?.some(({ webhook }, at) => at !== index && webhook?.trim() === source);
  return isTaken ? [kind, `Two triggers have the webhook "${source}".`] : undefined;
}

/** What is wrong with a trigger that stands at `index` in the team, and under which key. */
export function faultOfTrigger(team: Team, trigger: Trigger, index: number): Fault | undefined {
  if (kindsOf(trigger).length !== 1)
    return ['prompt', 'A trigger needs exactly one of schedule, webhook and folder.'];
  const fault = faultOfSource(team, trigger, index);
  // A webhook's fields are known only when it is called.
  if (fault || kindOf(trigger) === 'webhook') return fault;
  try {
    promptOf(team, trigger, kindOf(trigger) === 'folder' ? { path: 'a' } : fieldsOfSchedule(0, 0));
    return undefined;
  } catch (error) {
    return ['prompt', describeProblem(toProblem(error))];
  }
}

export function checkTriggers(team: Team): TeamIssue[] {
  const { triggers = [] } = team;
  const issues = triggers.flatMap((trigger, index): TeamIssue[] => {
    const [key = '', message] = faultOfTrigger(team, trigger, index) ?? [];
    return message ? [{ severity: 'blocking', message, path: ['triggers', index, key] }] : [];
  });
  const [lacking] = triggers.length > 0 ? missingInputs(team, valuesOf(team)) : [];
  if (lacking === undefined) return issues;
  const message = `No trigger can start a run while the input ${lacking} has no default.`;
  return [...issues, { severity: 'warning', message, path: ['inputs', lacking] }];
}
