import { z } from 'zod';
import { fail } from '../../domain/problem';
import { Effect } from '../../protocol/events/approval';
import type { ProblemCode } from '../../protocol/problem';
import type { SkillInfo, SkillSetup } from '../../protocol/team/skill';
import type { LocalContext } from '../api';

export const SkillName = z.string().regex(/^[\w.-]{1,64}$/, 'Use 1 to 64 letters, digits, _, - or .');

/** What a host says of each skill that it loaded. */
export const Definition = z.object({
  name: SkillName,
  description: z.string(),
  parameters: z.looseObject({ type: z.literal('object') }).default({ type: 'object', properties: {} }),
  effect: Effect.default('write'),
  sends_to: z.string().trim().min(1).max(400).optional(),
  unasked: z.boolean().optional(),
  settings: z
    .record(
      z.string(),
      z.object({
        description: z.string(),
        type: z.enum(['string', 'number', 'boolean']),
        default: z.union([z.string(), z.number(), z.boolean()]).optional(),
        options: z.array(z.string()).optional(),
        secret: z.boolean().optional(),
      }),
    )
    .default({}),
});

/** Parses what a user's code or file gave, or fails with `what` and each field that is wrong. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, what: string, code: ProblemCode): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map(({ path, message }) =>
    [path.join('.'), message].filter(Boolean).join(': '),
  );
  return fail(code, `${what}: ${causes.join('; ')}`);
}

// A reference to a secret or to the environment always gives text.
const SETTING_TYPES = {
  string: z.coerce.string(),
  number: z.coerce.number(),
  boolean: z.union([z.boolean(), z.stringbool()]),
};

/** The user's values for a skill's settings, over its defaults. */
export function settingsFor(skill: SkillInfo, setup: SkillSetup): LocalContext['settings'] {
  const values: LocalContext['settings'] = { ...setup.settings[skill.name] };
  for (const [key, { type, options, default: fallback }] of Object.entries(skill.settings)) {
    const given = values[key];
    const schema: z.ZodType<string | number | boolean> = options
      ? z
          .string()
          .transform((text) => options.find((option) => option.toLowerCase() === text.toLowerCase()))
          .pipe(z.enum(options))
      : SETTING_TYPES[type];
    values[key] =
      given === undefined || given === ''
        ? fallback
        : checked(schema, given, `The setting ${key} of ${skill.name} is not a valid ${type}`, 'bad_input');
  }
  return values;
}
