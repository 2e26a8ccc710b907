const ENDINGS =
  'txt md py [cm]?js [jt]sx ts json ya?ml toml ini cfg conf env [ct]sv xml html css sh pdf docx xlsx log go rs java cpp rb php sql';
const FILE_NAME = new RegExp(String.raw`\b[\w-]{1,80}\.(?:${ENDINGS.replaceAll(' ', '|')})\b(?!\()`, 'gi');
/** As in Node.js. */
const LIBRARY = /^[A-Z]\w*\.js$/;

/** The files that a request speaks of. */
export function fileNamesIn(text: string): string[] {
  return (text.replace(/https?:\/\/\S+/g, '').match(FILE_NAME) ?? []).filter((name) => !LIBRARY.test(name));
}
