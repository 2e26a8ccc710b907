import { ProblemError, problem } from '../../../domain/problem';
import type { Context, Handlers, Prefixed } from '../../feature';
import { keepInStep } from '../../teams/commands';

const NO_KEYRING_HERE = problem(
  'no_keyring',
  'Only the desktop app can open the keyring, so no secret can be stored from here.',
  {
    hint: 'Set an environment variable with the name of the secret, and start Muster again.',
  },
);

async function change(context: Context, name: string, value?: string): Promise<null> {
  const { secrets, teams, workshop, activeTeam } = context;
  if (!secrets.store) throw new ProblemError(NO_KEYRING_HERE);
  secrets.store.set(name, value);
  const document = activeTeam && (await teams.read(activeTeam).catch(() => undefined));
  if (document) await keepInStep(context, document);
  workshop.touch();
  return null;
}

export const secretCommands: Handlers<Prefixed<'secret'>> = {
  'secret.list': ({ secrets: { store } }) =>
    store ? { problem: store.problem(), names: store.names() } : { problem: NO_KEYRING_HERE, names: [] },
  'secret.set': (context, { name, value }) => change(context, name, value),
  'secret.remove': (context, { name }) => change(context, name),
};
