import { KeyRound, Trash } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { secretReference } from '@domain/secrets/names';
import { api } from '../../bridge/api';
import { useSecrets } from '../../entities/settings/store';
import { Button, CopyButton } from '../../ui/controls/button';
import { Form, PlainField } from '../../ui/controls/fields';
import { ConfirmButton } from '../../ui/overlays/dialog';
import { orToast } from '../../ui/overlays/toasts';
import { Callout, Pending } from '../../ui/states';
import { useAction } from '../../ui/use-action';

function NewSecret({ names }: { names: string[] }): ReactElement {
  const [name, setName] = useState('');
  const [value, setValue] = useState('');
  const { problem, run } = useAction();
  async function store(): Promise<void> {
    await api.call('secret.set', { name, value });
    setName('');
    setValue('');
  }
  return (
    <Form className="stack" onSubmit={() => run(store)}>
      <div className="new-secret">
        <PlainField
          label="Name"
          placeholder="BRAVE_KEY"
          value={name}
          onText={(text) => setName(text.trim())}
        />
        <PlainField label="Value" type="password" autoComplete="off" value={value} onText={setValue} />
        <Button type="submit" look="primary" disabled={!name || !value.trim()}>
          {names.includes(name) ? 'Replace' : 'Store'}
        </Button>
      </div>
      {problem && <Callout {...problem} />}
    </Form>
  );
}

export function Secrets(): ReactElement {
  const { value: list, problem } = useSecrets();

  if (!list) return <Pending problem={problem} />;
  return (
    <>
      <p className="faint">
        A team names a secret as <code>{secretReference('NAME')}</code>. Its value stays out of team files,
        runs, logs and exports.
        {!list.problem && " It is encrypted with this computer's keyring, and never shown again."}
      </p>
      {list.problem ? (
        <Callout {...list.problem} tone="amber" Icon={KeyRound} />
      ) : (
        <NewSecret names={list.names} />
      )}
      {list.names.length > 0 && (
        <ul className="entries" aria-label="Stored secrets">
          {list.names.map((name) => (
            <li key={name} className="row">
              <KeyRound />
              <code className="grow">{name}</code>
              <CopyButton label="Copy its reference" text={() => secretReference(name)} />
              <ConfirmButton
                label={`Remove ${name}`}
                Icon={Trash}
                title={`Remove ${name}?`}
                description="Its value cannot be brought back. Whatever uses it stops working."
                verb="Remove"
                run={() => void orToast(api.call('secret.remove', { name }))}
              />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
