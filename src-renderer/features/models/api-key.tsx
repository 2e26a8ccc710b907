import { KeyRound, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { isSecretReference, secretReference } from '@domain/secrets/names';
import { api } from '../../bridge/api';
import { checkKeyReference, useSecrets } from '../../entities/settings/store';
import { freeName } from '../../entities/team/edits';
import { IconButton } from '../../ui/controls/button';
import { TextField } from '../../ui/controls/fields';
import { orToast } from '../../ui/overlays/toasts';
import { changeModel } from './default-model';
import { EntryForm } from './entry-form';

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
    // A new key must never replace one that a team uses.
    const name = freeName('MODEL_API_KEY', (one) => secrets.names.includes(one), '_');
    const given = isSecretReference(value);
    if (!given && !(await orToast(api.call('secret.set', { name, value })))) return false;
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
