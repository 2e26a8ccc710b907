import { MAX } from '../../../protocol/limits';
import type { Team } from '../../../protocol/team/team';
import type { Trigger } from '../../../protocol/team/trigger';
import { fail } from '../../problem';
import { type Fields, fillPrompt } from '../../prompt-fields';
import { isRecord } from '../../record';
import { valuesOf } from '../../team/inputs';
import { kindOf } from './kinds';

const SOURCES = { schedule: 'A schedule', webhook: 'The body', folder: 'A folder trigger' };

const timeOf = (at: number): string => new Date(at).toISOString().replace(/\.\d+/, '');

export const fieldsOfSchedule = (now: number, since: number): Fields => ({
  now: timeOf(now),
  since: timeOf(since),
});

/** `{body}` is all of it, unless it has a field of that name. */
export const fieldsOfBody = (body: unknown): Fields => ({ body: body ?? '', ...(isRecord(body) && body) });

/** The defaults of the team's inputs fill what the firing does not. */
export function promptOf(team: Team, trigger: Trigger, fields: Fields): string {
  const prompt = fillPrompt(trigger.prompt, { ...valuesOf(team), ...fields }, SOURCES[kindOf(trigger)]);
  if (prompt.length > MAX.promptChars)
    fail('too_large', `Filled in, the prompt has more than ${MAX.promptChars} characters.`);
  return prompt.trim() ? prompt : fail('bad_input', 'Filled in, the prompt is empty.');
}
