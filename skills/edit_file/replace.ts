const MAX_QUOTED_CHARS = 1500;

/** Models see plain line ends, whatever the file has. The rest of the file stays as it is, byte for byte. */
export function replaceOnce(text: string, oldText: string, newText: string, path: string): string {
  if (!oldText) throw new Error('old_text is empty. Give the text to replace, or use write_file.');
  const withEnds = (piece: string, end: string): string => piece.replace(/\r?\n/g, end);
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const found = [withEnds(oldText, end), oldText].find((form) => text.includes(form));
  if (found === undefined) throw new Error(`old_text is not in ${path}. ${nearest(text, oldText)}`);
  const at = text.indexOf(found);
  if (text.includes(found, at + 1)) {
    throw new Error(
      `old_text is in ${path} more than once. Add the lines around it, so that it matches once.`,
    );
  }
  if (oldText === newText) throw new Error('old_text and new_text are the same, so nothing would change.');
  return text.slice(0, at) + withEnds(newText, end) + text.slice(at + found.length);
}

/** Most misses get the spacing or a later line wrong, and the file's real lines let the model mend that. */
function nearest(text: string, oldText: string): string {
  const squeeze = (line: string): string => line.replace(/\s/g, '');
  const wanted = oldText.trim().split('\n');
  const first = squeeze(wanted[0] ?? '');
  const lines = text.split(/\r?\n/);
  const at = first ? lines.findIndex((line) => squeeze(line).includes(first)) : -1;
  if (at < 0) return 'Read the file, and copy the text exactly.';
  const quoted = lines.slice(at, at + wanted.length).join('\n');
  return `Copy it exactly. From line ${at + 1}, the file has:\n${quoted.slice(0, MAX_QUOTED_CHARS)}`;
}
