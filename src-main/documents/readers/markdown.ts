import type { Section } from '../document';

const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)$/;
const UNDERLINE = /^ {0,3}(=+|-{2,})\s*$/;

/** The number of lines that Markdown's front matter takes. */
export const frontMatter = (lines: string[]): number =>
  lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;

/** A section begins at each heading. `isOwn` says that the text is the file's, so that its lines have numbers. */
export function sectionsByHeading(text: string, isOwn = false): Section[] {
  const lines = text.split('\n');
  const starts = [{ at: 0, headings: [] as string[] }];
  const path: string[] = [];
  let fence: string | undefined;
  const afterFrontMatter = frontMatter(lines);
  for (const [at, line] of lines.entries()) {
    if (at < afterFrontMatter) continue;
    const mark = FENCE.exec(line)?.[1];
    if (fence || mark) {
      fence = fence && mark?.startsWith(fence) && line.trim() === mark ? undefined : (fence ?? mark);
      continue;
    }
    const [, hashes, title = line] = HEADING.exec(line) ?? [];
    const standsAlone = isOwn && /^[^\s|>*-]/.test(line) && !lines[at - 1]?.trim();
    const underline = standsAlone ? UNDERLINE.exec(lines[at + 1] ?? '')?.[1] : undefined;
    const level = hashes?.length ?? (underline && (underline.startsWith('=') ? 1 : 2));
    if (!level) continue;
    path.length = level - 1;
    path.push(title.trim().replace(/ #+$/, ''));
    starts.push({ at, headings: path.filter(Boolean) });
  }
  return starts.map(({ at, headings }, index) => ({
    text: lines
      .slice(at, starts[index + 1]?.at)
      .join('\n')
      .trimEnd(),
    place: { ...(headings.length > 0 && { headings }), ...(isOwn && { line: at + 1 }) },
  }));
}
