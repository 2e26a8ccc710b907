// What a write would make of a file that is made from its text, such as a Word file.
import { fail } from '../domain/problem';
import type { Basis, MadeDocument, Plan } from './plan';
import { hashOf } from './read';
import { refuseMarkers } from './text/markers';

/** No text holds all of such a file, so it replaces only one that the agent made itself, and that nobody has changed. */
export function planDocument(
  path: string,
  current: Buffer | undefined,
  text: string,
  { bytes }: MadeDocument,
  { knowledge }: Basis,
): Plan {
  const seen = knowledge?.files.find((file) => file.path === path);
  if (
    current?.length &&
    !current.equals(bytes) &&
    !(seen?.extent === 'own' && seen.version === hashOf(current))
  )
    fail(
      'conflict',
      `${path} was not written. It exists, and its layout and whatever else you cannot see would be lost. Write to a new file, and say so in your answer.`,
    );
  refuseMarkers(path, undefined, text);
  const view = { kind: 'created', path, version: hashOf(bytes) } as const;
  return { before: current && '', after: text, bytes, encoding: 'UTF-8', view, isBlind: false };
}
