/** Shorter values would match ordinary words, and are no real keys. */
const MIN_SECRET_LENGTH = 6;

/** Replaces each secret wherever it stands in the texts of a JSON value. */
export function redact<T>(value: T, secrets: Iterable<string>): T {
  const hidden = [...secrets]
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]);
  if (hidden.length === 0 || value === undefined) return value;
  const scrub = (text: string): string =>
    hidden.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
  return JSON.parse(JSON.stringify(value), (_key, part: unknown) =>
    typeof part === 'string' ? scrub(part) : part,
  ) as T;
}
