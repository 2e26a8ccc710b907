// Code and long text break inside JSON strings, so a small model writes them in a reply of their own.
import { propertiesOf, requiredOf } from '../../../models/repair';
import type { ToolSpec } from '../../../protocol/team/model';

/** Stands for the text in a plan. Without a place for it there, a model writes it into the argument before. */
export const FOLLOWS = '(follows)';

const PATH = /^(path|file_?(path|name)?)$/i;

/** The parameter that holds a file's text or a program, if the tool has one. */
export function longArgumentOf({ parameters }: ToolSpec): string | undefined {
  const properties = propertiesOf(parameters);
  const namesFile = Object.keys(properties).some((key) => PATH.test(key));
  return requiredOf(parameters).find((key) => {
    const {
      type,
      description,
      contentMediaType,
      enum: options,
    } = Object(properties[key]) as Record<string, unknown>;
    if (type !== 'string' || options) return false;
    if (contentMediaType) return true;
    if (/^(contents?|text)$/i.test(key)) return namesFile;
    return (
      /^(code|script|source)$/i.test(key) && /\b(run|execut|python|javascript)/i.test(String(description))
    );
  });
}

/** The file that a call names, or an empty text. */
export function pathIn(given: Record<string, unknown>): string {
  return String(Object.entries(given).find(([key]) => PATH.test(key))?.[1] ?? '');
}
