// A team without its secrets. Where Muster fills references in, one stands in a secret's place, so the team still runs.
import { isRecord } from '../../domain/record';
import { looksRandom } from '../../domain/secrets/harmless';
import { type SecretNames, secretReference } from '../../domain/secrets/names';
import { type Path, type Suspicion, ownerAt, replaceSecrets } from '../../domain/secrets/scan';
import { type Found, type FoundSecrets, HIDDEN, WIRING } from './found-secrets';

const TAKES_REFERENCES =
  /^(?:model|mcp_servers|payments\.(?:wallet|rpc|facilitator)|inputs\.[^]*\.default|agents\.\d+\.(?:model|acp|skill_settings|instructions))(?:\.|$)/;

const isOwnField = (path: Path): boolean =>
  !['skill_settings', 'mcp_servers', 'acp'].some((key) => path.includes(key));

export interface Clearing {
  secrets: FoundSecrets;
  names: SecretNames;
  level: Suspicion;
  /** Is told of each secret, in a sentence. */
  note?: (text: string) => void;
}

/** Such as `mcp_servers.db.env.PASS`, with an agent's id in place of its number. */
function placeOf(team: unknown, path: Path): string {
  return path
    .map((key, at) => (at === 1 && path[0] === 'agents' ? ownerAt(team, path.slice(0, 2)) : key))
    .join('.');
}

/** `secrets` must have searched the team. */
export function withoutSecrets<Part>(team: Part, { secrets, names, level, note }: Clearing): Part {
  const told = (path: Path, standIn: string): string => {
    note?.(`A secret in ${secrets.hideInText(placeOf(team, path))} is replaced by ${standIn}.`);
    return standIn;
  };
  const referTo = ({ value, label }: Found, path: Path): string =>
    told(path, secretReference(names.of(value, label, secrets.hideInText(ownerAt(team, path)))));

  function walk(value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, index) => walk(item, [...path, index]));
    if (isRecord(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [
          secrets.hideInText(key, { key: 'id' }),
          walk(item, [...path, key]),
        ]),
      );
    }
    if (typeof value !== 'string') return value;
    // An id may equal a known value, such as `${env:USER}`'s, and must stay all the same.
    const key = path.findLast((one) => typeof one === 'string') ?? '';
    if (WIRING.test(key) && isOwnField(path) && !looksRandom(value)) return value;
    return secrets.hideInText(value, {
      key,
      by: (secret) => (TAKES_REFERENCES.test(path.join('.')) ? referTo(secret, path) : told(path, HIDDEN)),
    });
  }
  return walk(
    replaceSecrets(team, level, (secret) => referTo(secret, secret.path)),
    [],
  ) as Part;
}
