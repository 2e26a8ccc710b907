// What a write or an edit would make of a file's bytes.
import { fail } from '../domain/problem';
import type { FileView, Knowledge } from '../protocol/events/seen';
import { hashOf } from './read';
import { checkSeen, knowsAll } from './seen-check';
import { replaceOnce } from './text/edit';
import { type Decoded, decodeText, encodeText, isLossless, isText } from './text/encoding';
import { keepLineEnds, usualEnd } from './text/line-ends';
import { refuseMarkers } from './text/markers';

/** The file that a text is turned into. `kind` is such as "a Word file". */
export interface MadeDocument {
  kind: string;
  bytes: Buffer;
}

export type Change = { text: string; document?: MadeDocument } | { oldText: string; newText: string };

/** On what the change is made. */
export interface Basis {
  /** Absent where no agent makes the call, and there is nothing to check. */
  knowledge?: Knowledge;
  /** The version that the skill itself has read in this call. */
  versionRead?: string;
  /** The call may not see the file as it is. */
  isWithheld: boolean;
}

export interface Plan {
  /** The texts, with their line ends. `before` is undefined for a new file. */
  before: string | undefined;
  after: string;
  bytes: Buffer;
  encoding: string;
  /** What the agent has of the file afterwards. */
  view: FileView;
  /** Nothing may be told of `before`. */
  isBlind: boolean;
}

const NEW_FILE: Decoded = { text: '', encoding: 'UTF-8', bom: false };

function decodeToChange(path: string, bytes: Buffer): Decoded {
  const decoded = decodeText(bytes);
  if (!isText(decoded))
    fail('skill_failed', `${path} is not a text file, and a change would damage it. Write to a new file.`);
  if (!isLossless(decoded, bytes))
    fail(
      'skill_failed',
      `${path} has bytes that are no valid ${decoded.encoding}, and a change would damage them. Write to a new file.`,
    );
  return decoded;
}

function rewrite({ text: before }: Decoded, text: string): string {
  const usual = usualEnd(before);
  return usual ? keepLineEnds(before, text, usual) : text;
}

/** `current` is undefined for a new file. Fails where the change would lose or reveal something. */
export function planChange(path: string, current: Buffer | undefined, change: Change, basis: Basis): Plan {
  const { knowledge, versionRead } = basis;
  const base = current && hashOf(current);
  const isBlind = basis.isWithheld && !(knowledge && base && knowsAll(knowledge, path, base));
  // Even whether a text matches would tell of a secret.
  if (isBlind && !('text' in change))
    fail('read_first', `${path} is secret. Read it with read_document first, which asks the user.`);

  const old = current?.length ? decodeToChange(path, current) : NEW_FILE;
  const after =
    'text' in change
      ? rewrite(old, old === NEW_FILE ? change.text : change.text.replace(/^\uFEFF/, ''))
      : replaceOnce(old.text, change.oldText, change.newText, path);
  // A write that a crash cut off is made again, and may find its own text.
  const changesNothing = !isBlind && after === old.text;
  if ('text' in change && base && old.text && !changesNothing) {
    if (versionRead === undefined && knowledge) checkSeen(knowledge, path, base);
    else if (versionRead !== undefined && versionRead !== base)
      fail('conflict', `${path} was not written. It has changed since the skill read it. Call it again.`);
  }
  refuseMarkers(path, current && (isBlind ? ' ' : old.text), after);
  const bytes = encodeText({ ...old, text: after }, path);

  const file = { path, version: hashOf(bytes) };
  const seen = knowledge?.files.find((one) => one.path === path);
  const isOwn = !old.text || !seen || seen.extent === 'own';
  const view: FileView = !('text' in change)
    ? { kind: 'edited', ...file, base: base ?? '' }
    : { kind: versionRead !== undefined ? 'part' : isOwn ? 'created' : 'rewritten', ...file };
  return { before: current && old.text, after, bytes, encoding: old.encoding, view, isBlind };
}
