import { posix } from 'node:path';

const ENDINGS =
  'txt md py [cm]?js [jt]sx ts json ya?ml toml ini cfg conf env [ct]sv xml html css sh pdf docx xlsx pptx eml png jpe?g webp gif bmp tiff? log go rs java cpp rb php sql';
const FILE_NAME = new RegExp(
  String.raw`\b(?:[\w-]{1,80}/){0,8}[\w-]{1,80}\.(?:${ENDINGS.replaceAll(' ', '|')})\b(?!\()`,
  'gi',
);
/** As in Node.js. */
const LIBRARY = /^[A-Z]\w*\.js$/;

/** The files that a request speaks of, each once, with the folders that it gives. */
export function pathsIn(text: string): string[] {
  const found = new Set(text.replace(/https?:\/\/\S+/g, '').match(FILE_NAME));
  return [...found].filter((path) => !LIBRARY.test(posix.basename(path)));
}

export const fileNamesIn = (text: string): string[] => pathsIn(text).map((path) => posix.basename(path));

export const isCodeFile = (path: string): boolean =>
  /\.(py|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|cs|php|c|cc|cpp|h|hpp|sh|sql)$/i.test(path);
