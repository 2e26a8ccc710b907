type LineKind = 'plain' | 'added' | 'removed' | 'marker';

/** Neighbouring lines of one kind. */
export interface Block {
  kind: LineKind;
  text: string;
}

/** Control and format characters can hide or reorder what a person is asked to approve. */
export function revealed(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (letter) => `⟨U+${letter.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );
}

const KIND_BY_SIGN: Record<string, LineKind> = {
  '+': 'added',
  '-': 'removed',
  '@': 'marker',
  '\\': 'marker',
};

/** Only what precedes the first hunk is a header: later, `--- x` is the removal of the line `-- x`. */
export function diffBlocks(lines: string[]): Block[] {
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  // A diff that changes nothing is its two header lines alone.
  const bareHeader = /^--- .*\n\+\+\+ .*$/.test(lines.join('\n')) ? 2 : 0;
  const blocks: Block[] = [];
  for (const [at, line] of lines.entries()) {
    const kind =
      at < (firstHunk === -1 ? bareHeader : firstHunk) ? 'marker' : (KIND_BY_SIGN[line.charAt(0)] ?? 'plain');
    const text = revealed(line.replace(/\r$/, ''));
    const last = blocks.at(-1);
    if (last?.kind === kind) last.text += `\n${text}`;
    else blocks.push({ kind, text });
  }
  return blocks;
}
