import type { ReactElement } from 'react';
import { showNetworkDialog } from '../../state/network';
import { Card } from './card';

export function Elsewhere(): ReactElement {
  return (
    <Card
      agent={{ id: 'elsewhere', icon: 'globe', color: 'slate' }}
      name="On another machine"
      text="Invite an agent that runs elsewhere."
      aria-label="Invite an agent on another machine"
      onClick={() => showNetworkDialog({ type: 'invite' })}
    />
  );
}
