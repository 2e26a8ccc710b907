import { FILE_HEADERS_ONLY, type StructuredPatchHunk, formatPatch, structuredPatch } from 'diff';

/** Past this, finding the shortest diff takes too long, and the whole file is shown as replaced. */
const MAX_EDITS = 2000;

/** A unified diff. `before` is undefined for a new file, and `after` for a deleted one. */
export function diffOf(path: string, before: string | undefined, after: string | undefined): string {
  const to = after === undefined ? '/dev/null' : path;
  const from = before === undefined ? '/dev/null' : path;
  const shortest = structuredPatch(from, to, before ?? '', after ?? '', undefined, undefined, {
    context: 3,
    maxEditLength: MAX_EDITS,
  });
  const patch = shortest ?? {
    oldFileName: from,
    newFileName: to,
    oldHeader: undefined,
    newHeader: undefined,
    hunks: [replacement(before ?? '', after ?? '')],
  };
  return formatPatch(patch, FILE_HEADERS_ONLY);
}

function replacement(before: string, after: string): StructuredPatchHunk {
  const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);
  const marked = (sign: string, text: string): string[] => [
    ...linesOf(text).map((line) => sign + line),
    ...(text && !text.endsWith('\n') ? ['\\ No newline at end of file'] : []),
  ];
  const [oldLines, newLines] = [linesOf(before).length, linesOf(after).length];
  return {
    oldStart: 1,
    oldLines,
    newStart: 1,
    newLines,
    lines: [...marked('-', before), ...marked('+', after)],
  };
}
