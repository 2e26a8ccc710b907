// The journal hides the secrets that Muster had resolved when an event was written. An export hides more.
import type { RunEvent } from '../../protocol/events';
import { redact } from '../../protocol/redact';
import { keysIn } from '../../team/keys';
import { withoutSecrets } from '../../team/secrets';

function withReferences(event: RunEvent): RunEvent {
  if (event.type === 'agent_joined') return { ...event, agent: withoutSecrets(event.agent) };
  if (event.type !== 'run_started') return event;
  return { ...event, team: withoutSecrets(event.team), default_model: withoutSecrets(event.default_model) };
}

export function scrub(event: RunEvent, secrets: string[]): RunEvent {
  const plain = withReferences(event);
  return redact(plain, [...secrets, ...keysIn(plain)]);
}
