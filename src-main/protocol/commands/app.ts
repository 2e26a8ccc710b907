import { z } from 'zod';
import { Breakpoints } from '../events/debug';
import { MAX } from '../limits';
import type { Problem } from '../problem';
import { Agent, ModelSettings, SECRET_REFERENCE, Team } from '../team/team';
import { type Finding, PARTS } from '../views/doctor';
import { command, path } from './command';

export const Settings = z.object({
  /** Applies where a team names no model. With no `name`, the server's first local chat model is used. */
  // Each run stores these settings, so a key in plain text would end up in the journal.
  default_model: ModelSettings.refine(
    ({ api_key }) => !api_key || SECRET_REFERENCE.test(api_key),
    'api_key must be ${env:NAME} or ${secret:NAME}, not the key itself.',
  ),
  theme: z.enum(['system', 'light', 'dark']),
  /** What the window had open. */
  last_team: z.string().nullable(),
  last_chat: z.string().nullable(),
  /** The window's breakpoints, by team file. Only a run that is given them stops at them. */
  breakpoints: z.record(z.string(), Breakpoints).optional(),
  /** Each place and workspace of which the user has been told that a model there sees it. */
  told_of_hosted: z.array(z.string()).optional(),
  /** Where the app listens for webhooks and chat clients. */
  http_port: z.int().min(1).max(65_535).optional(),
  /** False where the user wants no notification, also with no window open. */
  notifications: z.boolean().optional(),
  /** Ollama has served as the default, so its absence is no first launch. */
  found_ollama: z.boolean().optional(),
  /** The user's library of agents, each with the inputs that its texts name. */
  own_agents: z
    .array(Agent.extend({ inputs: Team.shape.inputs }))
    .max(MAX.agents, `The library may have at most ${MAX.agents} agents.`)
    .optional(),
});
export type Settings = z.infer<typeof Settings>;

export interface SecretList {
  /** Why secrets cannot be stored here, if they cannot. */
  problem?: Problem;
  /** Values never leave the engine. */
  names: string[];
}

const secretName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,127}$/, "A secret's name has letters, digits and _, and begins with no digit.");

/** The installation: its settings, secrets and health. */
export const APP_COMMANDS = {
  'app.info': command({})<{ version: string; home: string }>(),
  'settings.get': command({})<Settings>(),
  'settings.set': command(Settings.partial().shape)<Settings>(),

  /** Tests one part of the installation, with the team's models and skills if one is named. `trust` is for this once. */
  'doctor.check': command({ part: z.enum(PARTS), team_path: path.optional(), trust: z.boolean().optional() })<
    Finding[]
  >(),
  /** The command that was given this ticket fails with `cancelled`. */
  cancel: command({ ticket: z.string() })(),

  'secret.list': command({})<SecretList>(),
  'secret.set': command({ name: secretName, value: z.string().trim().min(1).max(20_000) })(),
  'secret.remove': command({ name: secretName })(),
};
