import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { Team } from '../protocol/team/team';

/** What the team schema expects at one place in a file: as much of JSON Schema as reading needs. */
export interface Shape {
  type?: string | string[];
  enum?: string[];
  properties?: Record<string, Shape>;
  additionalProperties?: Shape | boolean;
  items?: Shape;
  anyOf?: Shape[];
}

let ofTeam: Shape | undefined;
export const teamShape = (): Shape => (ofTeam ??= z.toJSONSchema(Team, { io: 'input' }) as Shape);

/** `baseUrl`, `Base-URL` and `base_url` are one word. */
export function foldWord(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, '');
}

export function spelledAs(word: string, known: string[]): string | undefined {
  const folded = foldWord(word);
  return known.find((candidate) => foldWord(candidate) === folded);
}

/** The keys that the schema names here. Undefined where any key will do. */
export function propertiesOf(shape: Shape | undefined): Record<string, Shape> | undefined {
  if (!shape?.anyOf?.some(({ properties }) => properties)) return shape?.properties;
  return Object.assign({}, ...shape.anyOf.map(({ properties }) => properties));
}

export function nearKey(key: string, known: string[]): string | undefined {
  const word = key.toLowerCase();
  const near = closest(word, known);
  return distance(word, near) <= Math.max(1, Math.floor(near.length / 3)) ? near : undefined;
}

/** A scalar as the type that is expected of it. `written` is its text, which keeps the zeros of `007`. */
export function asExpected(value: unknown, written: string, shape: Shape | undefined): unknown {
  if (shape?.enum) return spelledAs(written, shape.enum) ?? written;
  switch (shape?.type) {
    case 'string':
      return written;
    case 'number':
    case 'integer':
      return typeof value === 'string' && /^-?\d+(_\d{3})*(\.\d+)?$/.test(value.trim())
        ? Number(value.replaceAll('_', ''))
        : value;
    case 'boolean':
      if (/^(true|yes|on)$/i.test(written)) return true;
      return /^(false|no|off)$/i.test(written) ? false : value;
    default:
      return value;
  }
}
