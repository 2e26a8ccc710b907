import { LogIn } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { requireSaved, useTeamPath } from '../../entities/team/store';
import { Button, CopyLine } from '../../ui/controls/button';
import { Callout } from '../../ui/states';
import { useAction } from '../../ui/use-action';

interface SignInProps {
  server: string;
  /** The server has refused to list its tools. */
  isNeeded: boolean;
  /** Some list their tools for anyone, and refuse only the calls. */
  isOffered: boolean;
}

export function SignIn({ server, isNeeded, isOffered }: SignInProps): ReactElement | null {
  const team_path = useTeamPath();
  const own = useCall('sign_in.list', { team_path }, 'skills').value?.find((one) => one.server === server);
  const [url, setUrl] = useState<string>();
  const { busy, problem, run } = useAction();
  const signOut = () => api.call('sign_in.remove', { team_path, server });

  async function signIn(): Promise<void> {
    await requireSaved();
    const page = await api.call('sign_in.begin', { team_path, server });
    setUrl(page);
    window.open(page, '_blank', 'noopener');
    await api.call('sign_in.finish', { team_path, server }).finally(() => setUrl(undefined));
  }

  if (url)
    return (
      <Callout
        tone="amber"
        Icon={LogIn}
        message={`Sign in at ${new URL(url).host}.`}
        hint="If no browser has opened, copy the address."
      >
        <div className="stack grow">
          <CopyLine clip label="Copy the address" text={url} />
          <Button onClick={signOut}>Cancel</Button>
        </div>
      </Callout>
    );
  const failure = problem?.code === 'cancelled' ? undefined : problem;
  const button = (
    <Button disabled={busy} onClick={() => run(signIn)}>
      Sign in
    </Button>
  );
  if (failure) return <Callout {...failure}>{button}</Callout>;
  if (isNeeded)
    return (
      <Callout tone="amber" Icon={LogIn} message="This server needs you to sign in.">
        {button}
      </Callout>
    );
  if (!own) return isOffered ? <div className="row signed-in">{button}</div> : null;
  return (
    <div className="row signed-in">
      <p className="field-note grow">
        {own.not_kept ? `Signed in until Muster ends. ${own.not_kept.message}` : 'Signed in.'}
      </p>
      <Button onClick={signOut}>Sign out</Button>
    </div>
  );
}
