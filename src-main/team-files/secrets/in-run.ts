// The journal hides the secrets that Muster had resolved when an event was written. What leaves it hides more.
import { SecretNames, namesReferredTo } from '../../domain/secrets/names';
import type { RunEvent } from '../../protocol/events/events';
import { FoundSecrets } from './found-secrets';
import { withoutSecrets } from './in-team';

/** The fields of an event that are teams, or parts of one. */
function settingsIn(event: RunEvent): object {
  if (event.type === 'agent_joined') return { agent: event.agent };
  if (event.type !== 'run_started') return {};
  const { team, subteams, default_model, inputs } = event;
  return { team, default_model, ...(subteams && { subteams }), ...(inputs && { inputs }) };
}

const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?["']?([\w.-]{1,200})["']?[ \t]*[=:][ \t]*["']?([^\n]+)/gm;

/** What an agent was allowed to read of a secret file. Each value is then judged as one in a server's `env` is. */
function secretSettingsIn(event: RunEvent, isSecretFile: (path: string) => boolean): object[] {
  const outcome = event.type === 'step_finished' ? event.outcome : undefined;
  if (outcome?.kind !== 'result' || typeof outcome.result !== 'string') return [];
  if (!outcome.seen?.some(({ kind, path }) => kind === 'text' && isSecretFile(path))) return [];
  return [...outcome.result.matchAll(ASSIGNMENT)].map(([, name = '', rest = '']) => {
    const value = rest
      .replace(/\s#.*/, '')
      .trimEnd()
      .replace(/["']?,?$/, '');
    return { mcp_servers: { file: { env: { [name]: value } } } };
  });
}

export interface RunSecrets {
  secrets: FoundSecrets;
  /** The event as it may leave the machine. */
  clear: (event: RunEvent) => RunEvent;
}

/**
 * Reads the events once. `known` are the values of the secrets that this machine has. For
 * `everyWord`, see `addWrittenIn`.
 */
export async function searchRun(
  events: Iterable<RunEvent>,
  known: string[],
  everyWord: boolean,
  isSecretFile: (path: string) => boolean,
): Promise<RunSecrets> {
  const secrets = new FoundSecrets(known);
  const referred: string[] = [];
  function* noting(): Iterable<RunEvent> {
    for (const event of events) {
      const settings = settingsIn(event);
      secrets.addWrittenIn(settings, 'possible', everyWord);
      for (const setting of secretSettingsIn(event, isSecretFile)) secrets.addWrittenIn(setting, 'possible');
      referred.push(...namesReferredTo(settings));
      yield event;
    }
  }
  await secrets.search(noting());
  const clearing = { secrets, names: new SecretNames(referred), level: 'possible' as const };
  return {
    secrets,
    clear(event) {
      const parts = Object.entries(settingsIn(event)).map(([key, part]: [string, unknown]) => [
        key,
        key === 'team' ? withoutSecrets(part, clearing) : withoutSecrets({ [key]: part }, clearing)[key],
      ]);
      return { ...secrets.hide(event), ...Object.fromEntries(parts) };
    },
  };
}
