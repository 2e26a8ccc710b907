// A small model takes a diff's removed lines for the code as it now is, and sends a right change back.
import { parsePatch } from 'diff';
import { attempt } from '../../../domain/attempt';
import { fencedFile } from '../constrained/fenced-blocks';

const MOST_CHARS = 4000;

export interface ChangedCode {
  both: string;
  after: string;
}

/** The changed places of the diff that ends `material`, as they were and as they are. Undefined for none, or a long one. */
export function beforeAndAfter(material: string): ChangedCode | undefined {
  const diff = /^--- [^]*/m.exec(material.slice(material.lastIndexOf('\nThe real diff') + 1))?.[0] ?? '';
  const patches = attempt(() => parsePatch(diff))?.filter(({ hunks }) => hunks.length > 0) ?? [];
  const files = patches.map(({ oldFileName = '', newFileName = '', hunks }) => {
    const side = (marks: string, path: string): string => {
      const places = hunks.map(({ lines }) =>
        lines.flatMap((line) => (marks.includes(line.charAt(0)) ? line.slice(1) : [])).join('\n'),
      );
      return path === '/dev/null' ? 'No such file.' : fencedFile(places.join('\n...\n'), path);
    };
    const path = newFileName === '/dev/null' ? oldFileName : newFileName;
    const after = side(' +', newFileName);
    const both = `The old code of ${path}:\n${side(' -', oldFileName)}\n\nThe new code of ${path}:\n${after}`;
    return { both, after };
  });
  const joined = (key: keyof ChangedCode): string => files.map((file) => file[key]).join('\n\n');
  const both = joined('both');
  return both !== '' && both.length <= MOST_CHARS ? { both, after: joined('after') } : undefined;
}
