import type { z } from 'zod';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
};

function placeOf(path: PropertyKey[]): string {
  const parts = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return `"${parts.join('').slice(1)}"`;
}

/** A schema issue in the words of someone who edits the file. Values are not quoted: one may be a secret. */
export function describeSchemaIssue(issue: z.core.$ZodIssue): string {
  const place = placeOf(issue.path);
  if (issue.input === undefined) return `${place} is missing.`;
  switch (issue.code) {
    case 'invalid_type':
      return `${place} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}.`;
    case 'invalid_value':
      return `${place} must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.join(', ')}.`;
    case 'too_small':
      if (issue.origin === 'string') return `${place} is empty.`;
      return `${place} must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`;
    case 'too_big':
      if (issue.origin === 'string') return `${place} may have at most ${issue.maximum} characters.`;
      if (issue.origin === 'array') return `${place} may have at most ${issue.maximum} entries.`;
      return `${place} must be at most ${issue.maximum}.`;
    case 'invalid_union':
      if (issue.path.at(-1) === 'when') return `${place}: ${issue.message}.`;
      return issue.path[0] === 'mcp_servers'
        ? `${place} needs a "command", with a list of "args" and a set of "env", or a "url", with a set of "headers".`
        : `${place} must be text, a number, true or false.`;
    default:
      return `${place}: ${issue.message}.`;
  }
}
