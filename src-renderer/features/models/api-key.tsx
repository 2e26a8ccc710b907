import { KeyRound, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { secretReference } from '@domain/secrets/names';
import { isSecretReference } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { checkKeyReference } from '../../state/models';
import { useSecrets } from '../../state/secrets';
import { attempt } from '../../state/toasts';
import { IconButton } from '../../ui/button';
import { TextField } from '../../ui/fields';
import { changeModel } from './default-model';
import { EntryForm } from './entry-form';

/** A name that no other secret has, so that a new key never replaces one that a team uses. */
function freeName(taken: string[]): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? 'MODEL_API_KEY' : `MODEL_API_KEY_${count}`;
    if (!taken.includes(name)) return name;
  }
}

/** The key goes to the keyring, and the settings hold only a reference to it. */
export function ApiKey({ reference }: { reference: string | undefined }): ReactElement | null {
  const secrets = useSecrets().value;
  if (!secrets) return null;
  if (secrets.problem) {
    return (
      <TextField
        label="API key"
        placeholder="${env:NAME}, if the server wants a key"
        note={`${secrets.problem.message} Put the key in an environment variable, and name that here.`}
        check={checkKeyReference}
        value={reference}
        onChange={(api_key) => changeModel({ api_key })}
      />
    );
  }
  if (reference) {
    return (
      <fieldset className="field">
        <legend>API key</legend>
        <div className="row">
          <KeyRound />
          <code className="grow clip">{reference}</code>
          <IconButton label="Use another key" Icon={X} onClick={() => changeModel({ api_key: undefined })} />
        </div>
      </fieldset>
    );
  }
  const store = async (value: string): Promise<boolean> => {
    const name = freeName(secrets.names);
    const given = isSecretReference(value);
    if (!given && !(await attempt(api.call('secret.set', { name, value })))) return false;
    changeModel({ api_key: given ? value : secretReference(name) });
    return true;
  };
  return (
    <EntryForm
      label="API key"
      secret
      placeholder="If the server wants one. It is kept in the keyring"
      action="Store key"
      onSubmit={store}
    />
  );
}
