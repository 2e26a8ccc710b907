// A request to add a function to a file. The model writes only that function, and it goes at the file's end.
import { indentOf } from '../../../domain/files/indent';
import { isCodeFile, pathsIn } from '../../tools/file-names';
import type { Code } from './code-finder';
import { definitionsIn } from './definitions';
import type { Edit } from './rewrite';

const NEW_FUNCTION =
  /^\W*(?:please |(?:can|could) you )*(?:add|write|create|implement) an? (?:\w+ )?function (?:(?:called|named) \x60?(\w+)|\x60(\w+)|(\w+)(?=\())/i;
/** It wants more than that, or names the file for another reason. */
const OTHER_WORK =
  /(?:[,.;]|\b(?:and|then)) (?:also )?(?:use|call|add|test|update|change|make|fix|write|export|import|replace)\b|\b(?:new file|like|similar)\b/i;

export interface NewFunction {
  name: string;
  /** The last lines of its file. */
  end: Code;
}

/** The name of the function, and the file, where a request asks for that alone. */
export function functionAskedBy(request: string): { name: string; path: string } | undefined {
  const name = NEW_FUNCTION.exec(request)?.slice(1).find(Boolean);
  const [path, other] = pathsIn(request).filter(isCodeFile);
  if (!name || !path || other || OTHER_WORK.test(request)) return undefined;
  return /\b(to|in|into) (the file )?\x60?$/i.test(request.slice(0, request.indexOf(path)))
    ? { name, path }
    : undefined;
}

/** Whatever else the model wrote is left out, since the project may have it already. */
export function editsToAdd({ name, end }: NewFunction, written: string): Edit[] {
  const added = definitionsIn(written.split('\n')).findLast(
    (one) => one.name === name && !indentOf(one.text),
  );
  const gap = end.path.endsWith('.py') ? '\n\n\n' : '\n\n';
  return added ? [{ path: end.path, old_text: end.text, new_text: end.text + gap + added.text }] : [];
}
