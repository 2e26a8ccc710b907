import { KeyRound, Trash } from 'lucide-react';
import { type FormEvent, type ReactElement, useId, useState } from 'react';
import { toProblem } from '@domain/problem';
import { secretReference } from '@domain/secrets/names';
import type { Problem } from '@protocol/problem';
import { api } from '../../bridge/api';
import { useSecrets } from '../../state/secrets';
import { attempt } from '../../state/toasts';
import { Button, CopyButton, IconButton } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Callout, Loading } from '../../ui/states';

function NewSecret({ names }: { names: string[] }): ReactElement {
  const id = useId();
  const [name, setName] = useState('');
  const [value, setValue] = useState('');
  const [problem, setProblem] = useState<Problem>();

  async function store(event: FormEvent): Promise<void> {
    event.preventDefault();
    try {
      await api.call('secret.set', { name, value });
      setName('');
      setValue('');
      setProblem(undefined);
    } catch (error) {
      setProblem(toProblem(error));
    }
  }

  return (
    <form className="stack" onSubmit={(event) => void store(event)}>
      <div className="new-secret">
        <div className="field">
          <label htmlFor={`${id}-name`}>Name</label>
          <input
            id={`${id}-name`}
            className="input"
            placeholder="BRAVE_KEY"
            spellCheck={false}
            value={name}
            onChange={({ target }) => setName(target.value.trim())}
          />
        </div>
        <div className="field">
          <label htmlFor={`${id}-value`}>Value</label>
          <input
            id={`${id}-value`}
            className="input"
            type="password"
            autoComplete="off"
            value={value}
            onChange={({ target }) => setValue(target.value)}
          />
        </div>
        <Button type="submit" look="primary" disabled={!name || !value.trim()}>
          {names.includes(name) ? 'Replace' : 'Store'}
        </Button>
      </div>
      {problem && <Callout {...problem} />}
    </form>
  );
}

export function Secrets(): ReactElement {
  const { value: list, problem } = useSecrets();
  const [doomed, setDoomed] = useState<string>();
  if (problem) return <Callout {...problem} />;
  if (!list) return <Loading />;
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
              <IconButton label={`Remove ${name}`} Icon={Trash} onClick={() => setDoomed(name)} />
            </li>
          ))}
        </ul>
      )}
      {doomed && (
        <Dialog
          title={`Remove ${doomed}?`}
          description="Its value cannot be brought back. Whatever uses it stops working."
          action={{
            label: 'Remove',
            danger: true,
            run: () => void attempt(api.call('secret.remove', { name: doomed })),
          }}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}
