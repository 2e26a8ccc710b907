import { ProblemError, problem } from '../../../domain/problem';
import type { Core } from '../../core';
import { type Handlers, type Prefixed, withParts } from '../../feature';

interface Parts extends Pick<Core, 'secrets' | 'teams' | 'openTeam'> {
  skillsChanged(): void;
}

const NO_KEYRING_HERE = problem('no_keyring', 'Only the desktop app can put a secret into the keyring.', {
  hint: 'Set an environment variable with the name of the secret, and start Muster again.',
});

async function change(
  { secrets, teams, openTeam, skillsChanged }: Parts,
  name: string,
  value?: string,
): Promise<null> {
  if (!secrets.store) throw new ProblemError(NO_KEYRING_HERE);
  secrets.store.set(name, value);
  const document = openTeam.path && (await teams.read(openTeam.path).catch(() => undefined));
  if (document) await openTeam.follow(document);
  skillsChanged();
  return null;
}

const COMMANDS: Handlers<Prefixed<'secret'>, Parts> = {
  'secret.list': ({ secrets }) => ({
    problem: secrets.store ? secrets.store.problem() : NO_KEYRING_HERE,
    names: secrets.names(),
  }),
  'secret.set': (parts, { name, value }) => change(parts, name, value),
  'secret.remove': (parts, { name }) => change(parts, name),
};

/** The user's secrets in the system's keyring. */
export const secrets = (parts: Parts) => ({ commands: withParts(parts, COMMANDS) });
