// The journal hides the secrets that Muster had resolved when an event was written. An export hides more.
import type { RunEvent } from '../../protocol/events';
import { redact } from '../../protocol/redact';
import { withoutSecrets } from '../../team/secrets';

/** Keys that can be told by their shape, for those that Muster was never given: pasted, or read from a file. */
const SHAPES = [
  /\b(?:sk|tvly)-(?=[\w-]{0,40}\d)[\w-]{20,}/,
  /\b(?:gh[pousr]|github_pat|hf|gsk|npm|[sr]k_live)_(?=\w{0,40}[A-Z\d])\w{24,}/,
  /\b(?:xox[abprs]|glpat)-[\w-]{15,}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /\bAIza[\w-]{35}/,
  /(?<=\bBearer )(?=[\w.~+/-]{0,40}\d)[\w.~+/-]{20,}=*/,
  /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@${}]{6,200}(?=@)/,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=:,\\]+/,
];
const KEY = new RegExp(SHAPES.map(({ source }) => source).join('|'), 'g');

export function keysIn(value: unknown): string[] {
  // A text may itself be JSON, where the `n` of an escaped line break would join the key that follows.
  if (typeof value === 'string') return value.replace(/\\[nrt](?=sk-|gh|hf_|AKIA)/g, ' ').match(KEY) ?? [];
  return typeof value === 'object' && value !== null ? Object.entries(value).flat().flatMap(keysIn) : [];
}

function withReferences(event: RunEvent): RunEvent {
  if (event.type === 'agent_joined') return { ...event, agent: withoutSecrets(event.agent) };
  if (event.type !== 'run_started') return event;
  return { ...event, team: withoutSecrets(event.team), default_model: withoutSecrets(event.default_model) };
}

export function scrub(event: RunEvent, secrets: string[]): RunEvent {
  const plain = withReferences(event);
  return redact(plain, [...secrets, ...keysIn(plain)]);
}
