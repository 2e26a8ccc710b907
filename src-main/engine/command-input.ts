import { z } from 'zod';
import { fail } from '../domain/problem';
import { describeSchemaIssue } from '../team-files/schema-issue';

/** Marks an issue for which the schema has no sentence of its own. */
const UNWORDED = 'it is not valid';

/** A command's input, or else what is wrong with it, in plain sentences. */
export function parseInput(schema: z.ZodType, input: unknown): unknown {
  const parsed = schema.safeParse(input, { reportInput: true, error: () => UNWORDED });
  if (parsed.success) return parsed.data;
  const sentences = parsed.error.issues.map((issue) => {
    if (issue.message !== UNWORDED) return issue.message;
    if (issue.path.length === 0) return "A command's input must be a set of keys and values.";
    return issue.code === 'invalid_union'
      ? `"${z.core.toDotPath(issue.path)}" has none of the forms that it may take.`
      : describeSchemaIssue(issue);
  });
  return fail('bad_input', [...new Set(sentences)].join(' '));
}
