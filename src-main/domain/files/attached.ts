// How a message names its files. It stays one text, which is all that agents and the journal know of it.
import { MAX } from '../../protocol/limits';
import { fenced } from '../words/prose';

export interface Attached {
  /** In full. In a message of an earlier Muster, it is relative to the workspace. */
  path: string;
  /** Set for a short text, which is quoted so that an agent needs no skill to read it. */
  text?: string;
}

const LEAD_IN = 'Attached file: ';
const BLOCK_START = /(?:^|\n\n)Attached file(?:, in the workspace)?: /;
const BLOCK = new RegExp(
  `${BLOCK_START.source}([^\\n]+)(?:\\n(\`{3,})\\n([^]{0,${MAX.quotedFileBytes}}?)\\n\\2)?(?=\\n\\n|$)`,
  'g',
);

const blockOf = ({ path, text = '' }: Attached): string =>
  `${LEAD_IN}${path}${text.trim() && `\n${fenced(text)}`}`;

export const fileNameOf = ({ path }: Attached): string => path.replace(/.*[/\\]/, '');

/** An attached file's folder is Muster's own, and tells the user nothing. Any other path stays whole. */
export const withoutAttachmentFolder = (path: string): string =>
  path.replace(/^(?:[a-z]:)?[\\/].*[\\/]attachments[\\/][\da-f]{12}[\\/](?=[^\\/]+$)/i, '');

export const joinMessage = (words: string, files: Attached[]): string =>
  [words, ...files.map(blockOf)].filter(Boolean).join('\n\n');

export function splitMessage(message: string): { words: string; files: Attached[] } {
  const files = [...message.matchAll(BLOCK)].map(([, path = '', , text]) => ({ path, text }));
  return { words: message.replace(BLOCK, ''), files };
}

/** What names a message in a list: its words or, with none, its files. The message may have been cut short. */
export function subjectOfMessage(message: string): string {
  const { words, files } = splitMessage(message);
  const [said = '', cutBlock] = words.split(BLOCK_START);
  if (cutBlock) files.push({ path: cutBlock.replace(/\n[^]*/, '') });
  return said.trim() || files.map(fileNameOf).join(', ');
}

/** Text from outside, set so that none of it reads as a file that the user attached. */
export const withoutAttachments = (text: string): string => text.replace(/^(?=Attached file)/gm, ' ');
