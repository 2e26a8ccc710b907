// The beginnings of a command line that an approval can cover. Only one program with plain arguments has any.
import { type Word, type WordPart, parse } from 'unbash';
import type { Preview } from '../../protocol/events/approval';

const MOST_WORDS = 8;
const MOST_CHARS = 10_000;
/** A word of a prefix needs no quotes, so that a prefix has one spelling. */
const BARE = /^[\w@+=:./-]+$/;
/** `cmd.exe` has rules of its own for quotes, `%`, `^` and more, so a line with any of them is not read at all. */
const PLAIN_ON_WINDOWS = /^[\w@+=:./\\ -]+$/;

/** They run whatever follows, or are too harmful to suggest. */
const NEVER_SUGGESTED =
  /^(\.|awk|builtin|busybox|call|chmod|chown|cmd|command|cp|curl|dd|del|doas|env|eval|exec|find|mv|nice|nohup|powershell|pwsh|rd|rm|rmdir|scp|sed|source|ssh|start|sudo|tee|timeout|trap|watch|wget|xargs)$/;
/** Their name says nothing of what is run. */
const NEEDS_MORE =
  /^((ba|da|k|z)?sh|bunx?|cargo|deno|docker|git|go|java|node|np[mx]|perl|php|pnpm|py(thon[\d.]*)?|ruby|uvx?|yarn)$/;
const LEADS_ON = /^(-m|dlx|exec|run|run-script|x)$/;

/** A glob stands for file names alone. Any other expansion may hold a command, or a value that nobody has seen. */
function isPlain(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(isPlain);
  if (part.type === 'Glob') return part.parts?.every(isPlain) ?? true;
  return part.type === 'Literal' || part.type === 'SingleQuoted';
}

function posixWords(line: string): string[] | undefined {
  const { commands, errors } = parse(line);
  const command = commands.length === 1 && !errors?.length ? commands[0]?.command : undefined;
  if (command?.type !== 'Command' || !command.name || command.prefix.length > 0) return undefined;
  if (command.pos !== 0 || command.end !== line.length) return undefined;
  const words = [command.name, ...command.suffix];
  const isPlainWord = (word: (typeof words)[number]): word is Word =>
    word.type === 'Word' && (word.parts?.every(isPlain) ?? true);
  return words.every(isPlainWord) ? words.map(({ value }) => value) : undefined;
}

/** How many of the words say what the command is, as `npm run build` or `pytest` do. */
function usualLength([program = '', ...rest]: string[]): number | undefined {
  const name = program.replace(/^.*\/|\.(exe|cmd)$/gi, '').toLowerCase();
  if (NEVER_SUGGESTED.test(name)) return undefined;
  if (!NEEDS_MORE.test(name)) return 1;
  const at = LEADS_ON.test(rest[0] ?? '') ? 1 : 0;
  const word = rest[at];
  const runsAnything = at > 0 && word !== undefined && (NEEDS_MORE.test(word) || NEVER_SUGGESTED.test(word));
  return word === undefined || runsAnything || (word.startsWith('-') && word !== '--test')
    ? undefined
    : at + 2;
}

export function prefixesOf(
  command: string,
  platform: string = process.platform,
): Pick<Preview, 'prefixes' | 'usual_prefix'> {
  if (command.length > MOST_CHARS || /[^\P{Cc}\n\t]/u.test(command)) return {};
  const line = command.replace(/^[ \t\n]+|[ \t\n]+$/g, '');
  const words = platform !== 'win32' ? posixWords(line) : PLAIN_ON_WINDOWS.test(line) && line.split(/ +/);
  if (!words || words[0]?.includes('=')) return {};
  const end = words.findIndex((word, at) => at === MOST_WORDS || !BARE.test(word));
  const bare = end < 0 ? words : words.slice(0, end);
  const prefixes = bare.map((_, at) => bare.slice(0, at + 1).join(' '));
  return prefixes.length > 0 ? { prefixes, usual_prefix: prefixes[(usualLength(bare) ?? 0) - 1] } : {};
}
