// Structured values in words, for views that show no JSON.
import { attempt } from '../attempt';
import { isRecord } from '../record';

const MOST_DEPTH = 4;

function wordsFor(value: unknown, depth: number): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (depth > MOST_DEPTH) return '…';
  if (Array.isArray(value)) return value.map((item) => wordsFor(item, depth + 1)).join('; ');
  const entries = Object.entries(value);
  return entries
    .map(([key, item]) => {
      const words = typeof item === 'boolean' ? (item ? 'yes' : 'no') : wordsFor(item, depth + 1);
      return `${key.replaceAll('_', ' ')}: ${words}`;
    })
    .join(', ');
}

/** A text stays as it is, unless it is a JSON object or list. A review's verdict is said as such. */
export function dataInWords(given: unknown): string {
  const isJson = typeof given === 'string' && /^\s*[[{]/.test(given);
  const value: unknown = isJson ? (attempt(() => JSON.parse(given)) ?? given) : given;
  if (
    isRecord(value) &&
    typeof value.approved === 'boolean' &&
    Object.keys(value).every((key) => /^(approved|feedback)$/.test(key))
  )
    return `${value.approved ? 'Approved.' : 'Sent back.'} ${wordsFor(value.feedback ?? '', 1)}`.trim();
  return wordsFor(value ?? '', 0);
}
