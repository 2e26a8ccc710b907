// Turns the code that a small model wrote into edits. It writes whole functions, which it does better than quote them.
import { indentOf } from '../../../domain/files/indent';
import type { Code } from './code-finder';
import { definitionsIn, isClass, namesInCode, reindented } from './definitions';

const IMPORT = /^(?:import|from) \S/;

export interface Edit {
  path: string;
  old_text: string;
  new_text: string;
}

/** Code as it runs: without comments, documentation, empty lines and the choice of quotes. */
export const gistOf = (code: string): string =>
  reindented(code, '')
    .replace(/"""[^]*?"""|\/\*[^]*?\*\/|(?:^|\s)(?:#|\/\/) .*/gm, '')
    .replaceAll("'", '"')
    .replace(/[;\s]*\n/g, '\n')
    .replace(/(?<=\S) +/g, '')
    .trim();

/** Puts back the documentation that the model left out, and the comments above lines that it kept. */
function withComments(old: string, written: string): string {
  const doc = /^(?:.*[^:\n]\n)*?.*:\n([ \t]*"""[^]*?"""\n)/.exec(old)?.[1];
  const lines = (doc && !written.includes('"""') ? written.replace(/:\n/, () => `:\n${doc}`) : written).split(
    '\n',
  );
  for (const [, comments = '', below = ''] of old.matchAll(/((?:^[ \t]*(?:#|\/\/).*\n)+)(.*\S.*)/gm)) {
    const at = lines.indexOf(below);
    if (at > 0 && !/^\s*(#|\/\/)/.test(lines[at - 1] ?? '')) lines.splice(at, 0, comments.trimEnd());
  }
  return lines.join('\n');
}

/** A model may leave out `export`, which it takes for no part of the function. */
function inPlaceOf(old: string, written: string): string {
  const [exported = ''] = /^export (?:default )?/.exec(old) ?? [];
  return (
    indentOf(old) +
    exported +
    reindented(written, indentOf(old))
      .trimStart()
      .replace(/^export (?:default )?/, '')
  );
}

/** `isNew` says whether a name that the model defined is one that the project lacks. */
export function editsFor(
  shown: Code[],
  written: string,
  isNew: (name: string) => boolean,
  request: string,
): Edit[] {
  const given = definitionsIn(written.split('\n'));
  const edits = shown.flatMap(({ path, name, text }): Edit[] => {
    const fresh = given.findLast((one) => one.name === name);
    const isTwin = shown.some((other) => other.name === name && other.path < path);
    if (!fresh || isTwin || gistOf(inPlaceOf(text, fresh.text)) === gistOf(text)) return [];
    return [{ path, old_text: text, new_text: withComments(text, inPlaceOf(text, fresh.text)) }];
  });
  const used = new Set(edits.flatMap(({ new_text }) => namesInCode(new_text)));
  const added = given.filter(
    (one) =>
      !indentOf(one.text) &&
      !isClass(one) &&
      isNew(one.name) &&
      !shown.some(({ name, text }) => name === one.name || namesInCode(text).includes(one.name)) &&
      (used.has(one.name) || (one.text.includes('\n') && request.includes(one.name))),
  );
  const host =
    edits.find(({ old_text }) => !indentOf(old_text)) ??
    shown
      .filter(({ text }) => !indentOf(text))
      .map(({ path, text }) => ({ path, old_text: text, new_text: text }))[0];
  if (!host || added.length === 0) return edits;
  const gap = host.path.endsWith('.py') ? '\n\n\n' : '\n\n';
  const new_text = [...added.map(({ text }) => text), host.new_text].join(gap);
  return [...edits.filter((edit) => edit !== host), { ...host, new_text }];
}

/** By file, the imports in `written` of what the edits begin to use, or of what the code uses and a failure names. */
export function importsFor(
  shown: Code[],
  edits: Edit[],
  written: string,
  failure = '',
): Map<string, string[]> {
  const lines = written.split('\n').filter((line) => IMPORT.test(line));
  const missing = /(\w+)'? is not defined/.exec(failure)?.[1];
  const byFile = [...new Set(shown.map(({ path }) => path))].map((file): [string, string[]] => {
    const before = shown.filter(({ path }) => path === file).flatMap(({ text }) => namesInCode(text));
    const after = edits.filter(({ path }) => path === file).flatMap(({ new_text }) => namesInCode(new_text));
    const needed = [
      ...after.filter((name) => !before.includes(name)),
      ...before.filter((name) => name === missing),
    ];
    return [file, lines.filter((line) => namesInCode(line).some((name) => needed.includes(name)))];
  });
  return new Map(byFile.filter(([, imports]) => imports.length > 0));
}

/** Puts the imports that a file lacks before its first statement. `head` are its first lines. */
export function importEdit(path: string, head: string[], imports: string[]): Edit | undefined {
  const lacking = imports.filter((line) => !head.includes(line));
  const [, before = '', first] =
    /^((?:\s*(?:"""[^]*?"""|\/\*[^]*?\*\/|(?:#|\/\/|from __future__).*)\n)*\n*)(.+)/.exec(head.join('\n')) ??
    [];
  if (lacking.length === 0 || !first) return undefined;
  const rest = head.join('\n').slice(before.length).split('\n', 3).join('\n');
  return {
    path,
    old_text: before + rest,
    new_text: `${before}${lacking.join('\n')}\n${IMPORT.test(first) ? '' : '\n'}${rest}`,
  };
}

/** A function that was shown, and that the edits stop using. A small model works around a faulty one in its caller. */
export function bypassedBy(edits: Edit[], shown: Code[]): Code | undefined {
  const uses = (side: 'old_text' | 'new_text', name: string): boolean =>
    edits.some((edit) => namesInCode(edit[side]).includes(name));
  return shown.find(({ name }) => uses('old_text', name) && !uses('new_text', name));
}
