export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
