// Takes the middle out of JSON so that what is left is JSON too. It works on the text, whose positions `read_more` takes.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},:]/g;
const ESCAPE = /(?:\\u.{4}){1,2}|\\./g;

/** Words for the gap between two positions. */
type Note = (from: number, to: number) => string;

/** Where the kept start ends, and the brackets that would close it there, innermost first. */
interface Break {
  at: number;
  closers: string;
  inString: boolean;
}

/** Whether this is an object or a list in JSON. */
export function isJson(text: string): boolean {
  try {
    return /^[[{]/.test(text) && Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}

/** Moves a position in a string, which starts at `start`, off the middle of an escape. */
function offEscape(string: string, start: number, at: number): number {
  for (const { 0: escape, index } of string.matchAll(ESCAPE))
    if (start + index + escape.length > at) return Math.min(at, start + index);
  return at;
}

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/**
 * Keeps at most what lies before `head` and from `tail` on. Within one string, the note takes the gap's place. Otherwise
 * it ends the string that is cut, or is an entry of its own, and the text goes on at the next whole entry.
 */
export function cutJson(json: string, head: number, tail: number, note: Note): string {
  let closers = '';
  let previous = '';
  let cut: Break = { at: 1, closers: json[0] === '[' ? ']' : '}', inString: false };
  /** How many of the brackets that were open at the cut still are. */
  let stillOpen = 1;

  const resume = (to: number): string => {
    const words = JSON.stringify(note(cut.at, to));
    const gap = cut.inString ? words.slice(1) : cut.closers[0] === '}' ? `"…":${words}` : words;
    return (
      json.slice(0, cut.at) + gap + cut.closers.slice(0, cut.closers.length - stillOpen) + json.slice(to)
    );
  };

  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    const end = index + token.length;
    if (index >= tail && closers.length === stillOpen && ',]}'.includes(token)) return resume(index);
    if (token === '[' || token === '{') closers = (token === '[' ? ']' : '}') + closers;
    if (token === ']' || token === '}') closers = closers.slice(1);
    stillOpen = Math.min(stillOpen, closers.length);

    const inString = index < head && head < end && (previous === ':' || closers[0] === ']');
    const at = inString ? offEscape(token, index, head) : end;
    if (inString && tail < end) {
      const to = offEscape(token, index, tail);
      return json.slice(0, at) + escaped(note(at, to)) + json.slice(to);
    }
    if (inString || (index < head && '[{,'.includes(token))) {
      cut = { at, closers, inString };
      stillOpen = closers.length;
    }
    previous = token;
  }
  return resume(json.length);
}
