import type { StructuredPatchHunk } from 'diff';
import type { Context, LocalContext, Preview } from 'muster/skill';
import { relativePath } from './files';

export const MAX_CHANGED_MIB = 2;
/** Past this, finding the shortest diff takes too long, and the whole file is shown as replaced. */
const MAX_EDITS = 2000;

/** A file's text before and after. `before` is undefined for a new file. */
export interface Change {
  real: string;
  before: string | undefined;
  after: string;
}

export async function previewChange(
  verb: string,
  { real, before, after }: Change,
  { workspace }: LocalContext,
): Promise<Preview> {
  const { FILE_HEADERS_ONLY, formatPatch, structuredPatch } = await import('diff');
  const path = relativePath(workspace, real);
  const from = before === undefined ? '/dev/null' : path;
  const shortest = structuredPatch(from, path, before ?? '', after, undefined, undefined, {
    context: 3,
    maxEditLength: MAX_EDITS,
  });
  const patch = shortest ?? {
    oldFileName: from,
    newFileName: path,
    oldHeader: undefined,
    newHeader: undefined,
    hunks: [replacement(before ?? '', after)],
  };
  return {
    title: `${verb} ${path}`,
    format: 'diff',
    body: formatPatch(patch, FILE_HEADERS_ONLY),
    scope: `any file in the workspace ${workspace.root}`,
    ...(before === after && { note: 'The file has this text already, so nothing changes.' }),
  };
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

/** The file is replaced whole or not at all, and other hard links to it keep their content. */
export async function applyChange({ real, after }: Change, context: Context): Promise<string> {
  return (await context.workspace.write(real, after)).path;
}
