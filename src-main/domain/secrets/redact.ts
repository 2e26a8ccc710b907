import { isRecord } from '../record';

/** Shorter values would match ordinary words, and are no real keys. */
const MIN_SECRET_LENGTH = 6;

/** The spellings in which secrets are looked for. */
export function formsOf(secrets: Iterable<string>): string[] {
  return [...secrets]
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]);
}

/** Replaces each secret wherever it stands in the texts and keys of a JSON value. */
export function redact<T>(value: T, secrets: Iterable<string>): T {
  const hidden = formsOf(secrets);
  if (hidden.length === 0 || value === undefined) return value;
  const scrub = (text: string): string =>
    hidden.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
  return JSON.parse(JSON.stringify(value), (_key, part: unknown) => {
    if (typeof part === 'string') return scrub(part);
    if (!isRecord(part)) return part;
    return Object.fromEntries(Object.entries(part).map(([key, inner]) => [scrub(key), inner]));
  }) as T;
}
