import type { Preview } from '../../protocol/events/approval';
import {
  Destination,
  NEARBY,
  PRIVATE,
  PrivateText,
  READ_NOTHING,
  ResultOrigin,
} from '../../protocol/events/private-text';

/** The kind of the text that comes back from there. Undefined for public text. */
export function kindFrom({ kind, host, nearby, relays }: Destination): string | undefined {
  if (kind === 'tool') return PRIVATE;
  if (kind === 'agent' || kind === 'team') return `${kind} ${host}`;
  return nearby && !relays ? NEARBY : undefined;
}

/** What a skill call has brought into its run. A result is private unless the call said otherwise before it ran. */
export function broughtBy(
  skill: string,
  origin: ResultOrigin | undefined,
  errorCode?: string,
): PrivateText | undefined {
  if (origin === 'none' || (errorCode !== undefined && READ_NOTHING.includes(errorCode))) return undefined;
  const kind = origin ? kindFrom(origin) : PRIVATE;
  if (kind === undefined) return undefined;
  return {
    kind,
    from: origin && origin.kind !== 'tool' ? origin.host : `the result of ${skill.slice(0, 200)}`,
  };
}

export const hostScope = (host: string): string => `sending any text to ${host}`;
/** What "allow always" covers, in words. */
export function coveredBy({ scope, sends_to }: Preview): string {
  return [...new Set([scope, ...(sends_to === undefined ? [] : [hostScope(sends_to)])])].join(', and ');
}
