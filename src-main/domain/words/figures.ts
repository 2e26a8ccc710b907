// Numbers in words, the same in the window, the CLI and a diagnosis.

export const figure = (count: number): string => count.toLocaleString('en');

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first few names, and how many more there are. */
export function someOf(names: string[], most = 3): string {
  const more = names.length - most;
  return names.slice(0, most).join(', ') + (more > 0 ? ` and ${figure(more)} more` : '');
}

export function duration(ms: number): string {
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** As `duration`, but it tells short times apart. */
export function fineDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  return ms < 9995 ? `${(ms / 1000).toFixed(2)} s` : duration(ms);
}

/** Enough of a text to fill one line. */
export function clipped(text: string, chars = 240): string {
  const line = text
    .slice(0, chars * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > chars ? `${line.slice(0, chars - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}
