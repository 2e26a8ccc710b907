import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { showAdding } from '../../state/outside';
import { showSettings } from '../../state/selection';
import { editTeam, useTeam } from '../../state/team';
import { patched, unlessEmpty } from '../../state/team-edits';
import { Button, IconButton } from '../../ui/button';
import { MoneyField } from './money';

function removePartner(name: string): void {
  editTeam((team) =>
    patched(team, { partners: unlessEmpty(patched(team.partners ?? {}, { [name]: undefined })) }),
  );
}

/** What the team may spend on agents outside it, and where it finds public ones. */
export function TeamOutside(): ReactElement {
  const { spending_limit, partners = {} } = useTeam((store) => store.team);
  return (
    <>
      <MoneyField
        label="Spending limit"
        placeholder="Nothing"
        note="The most that one run may owe to agents that have a price."
        value={spending_limit}
        onChange={(limit) => editTeam((team) => patched(team, { spending_limit: limit }))}
      />
      <Button onClick={() => showSettings('ledger')}>Show the ledger</Button>
      {Object.entries(partners).map(([name, { url }]) => (
        <div key={name} className="row">
          <div className="grow">
            <p className="clip">{name}</p>
            <p className="field-note clip">{url}</p>
          </div>
          <IconButton label={`Remove the partner ${name}`} Icon={X} onClick={() => removePartner(name)} />
        </div>
      ))}
      <Button Icon={Plus} onClick={() => showAdding({ what: 'partner' })}>
        Add a partner…
      </Button>
    </>
  );
}
