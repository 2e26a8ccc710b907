import { fail } from '../domain/problem';
import type { Knowledge } from '../protocol/events/seen';

/** Whether the agent has, or had, all of the text of this version. */
export function knowsAll({ files }: Knowledge, path: string, version: string): boolean {
  return files.some(
    (file) =>
      file.path === path && file.version === version && file.extent !== 'part' && file.extent !== 'converted',
  );
}

/** Fails where replacing all of this version would lose text that the agent does not have. */
export function checkSeen({ files, canRead }: Knowledge, path: string, version: string): void {
  const seen = files.find((file) => file.path === path);
  const refuse = (finding: string, advice: string): never => {
    const otherwise = 'You cannot read it, so write to a new file, and say so in your answer.';
    return fail('read_first', `${path} was not written. ${finding} ${canRead ? advice : otherwise}`);
  };
  if (!seen) {
    if (canRead) refuse('It exists, and you have not read it.', 'Read it with read_document first.');
  } else if (seen.version !== version) {
    refuse('It has changed since you saw it.', 'Read it again with read_document, and keep those changes.');
  } else if (seen.extent === 'converted') {
    refuse(
      'You saw it only in a converted form, without all that it holds.',
      'Read an HTML file with read_document and "source": true. For any other, write to a new file.',
    );
  } else if (seen.extent === 'part') {
    refuse(
      'You have only a part of its text before you, and the rest would be lost.',
      'Change that part with edit_file, or first read every page with read_document.',
    );
  } else if (seen.extent === 'earlier' && canRead) {
    refuse('Its text is no longer before you.', 'Read it again with read_document first.');
  }
}
