import { ShieldCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Grant } from '@protocol/events/approval';
import { ANY } from '@protocol/events/private-text';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { Button } from '../../ui/controls/button';
import { Empty, Pending } from '../../ui/states';
import { when } from '../../ui/text/format';

export function Grants(): ReactElement {
  const [revocations, setRevocations] = useState(0);
  const { value: grants, problem } = useCall('grant.list', {}, 'run', 0, String(revocations));
  const teams = useCall('team.list', {}).value;
  if (!grants) return <Pending problem={problem} />;

  async function revoke({ grant_id }: Grant): Promise<void> {
    await api.call('grant.revoke', { grant_id });
    setRevocations((count) => count + 1);
  }

  if (grants.length === 0)
    return (
      <Empty
        Icon={ShieldCheck}
        title="No standing permissions"
        text="Agents ask before each command and each write, and before private text could leave. What you answer with Allow always is listed here."
      />
    );
  return (
    <>
      <p className="faint">Agents do these without asking. Once you revoke one, its next use asks again.</p>
      <ul className="entries" aria-label="Permissions">
        {grants.map((grant) => (
          <li key={grant.grant_id} className="row">
            <div className="grow">
              <p className="plain-text">
                {grant.skill === ANY ? 'Any skill' : <code>{grant.skill}</code>}: {grant.scope}
              </p>
              <p className="field-note" title={grant.team_path}>
                {grant.agent_id === ANY ? 'Any agent' : grant.agent_id} in{' '}
                {teams?.find(({ path }) => path === grant.team_path)?.name ?? grant.team_path}, since{' '}
                {when(grant.created_at)}
              </p>
            </div>
            <Button onClick={() => revoke(grant)}>Revoke</Button>
          </li>
        ))}
      </ul>
    </>
  );
}
