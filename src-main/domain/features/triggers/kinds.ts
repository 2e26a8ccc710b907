import type { StartedBy } from '../../../protocol/events/started-by';
import { TRIGGER_KINDS, type Trigger, type TriggerKind } from '../../../protocol/team/trigger';

/** Each firing, and each request of an API client, has a chat of its own. */
export const TRIGGER_CHAT = 'trigger-';
export const API_CHAT = 'api-';

export const isUnattendedChat = (chatId: string): boolean =>
  chatId.startsWith(TRIGGER_CHAT) || chatId.startsWith(API_CHAT);

/** Its prompt holds text that the user did not write. */
export const hasForeignPrompt = ({ started_by }: { started_by?: StartedBy }): boolean =>
  started_by !== undefined && started_by.kind !== 'schedule';

export const kindsOf = (trigger: Trigger): TriggerKind[] =>
  TRIGGER_KINDS.filter((kind) => trigger[kind] !== undefined);

export const kindOf = (trigger: Trigger): TriggerKind => kindsOf(trigger)[0] ?? 'schedule';

/** Its schedule, name or glob. */
export const sourceOf = (trigger: Trigger): string => trigger[kindOf(trigger)]?.trim() ?? '';

const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

/** The common patterns in words, and any other as it is. */
function describeSchedule(pattern: string): string {
  const [, minute = '', hour = '', day = ''] = /^(\S+) +(\S+) +\* +\* +(\*|1-5|[0-7])$/.exec(pattern) ?? [];
  if (/^\d+$/.test(minute) && /^\d+$/.test(hour)) {
    const days = day === '*' ? 'day' : day === '1-5' ? 'weekday' : DAYS[Number(day)];
    return `Every ${days} at ${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  }
  if (hour === '*' && day === '*') {
    const step = Number(/^\*\/(\d+)$/.exec(minute)?.[1]);
    if (minute === '0') return 'Every hour';
    if (minute === '*') return 'Every minute';
    if (step > 1 && step < 60 && 60 % step === 0) return `Every ${step} minutes`;
  }
  return `Schedule ${pattern}`;
}

export function describeStart({ kind, name }: StartedBy): string {
  if (kind === 'schedule') return describeSchedule(name);
  return { webhook: `Webhook ${name}`, folder: `New file in ${name}`, api: 'API client' }[kind];
}

export function describeTrigger(trigger: Trigger): string {
  const words = describeStart({ kind: kindOf(trigger), name: sourceOf(trigger) });
  return trigger.timezone && kindOf(trigger) === 'schedule' ? `${words}, ${trigger.timezone}` : words;
}
