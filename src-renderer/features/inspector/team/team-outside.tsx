import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { changeTeam } from '../../../entities/team/actions';
import { patched, unlessEmpty } from '../../../entities/team/edits';
import { useTeam } from '../../../entities/team/store';
import { showAdding, showSettings } from '../../../entities/window/dialogs';
import { Button, IconButton } from '../../../ui/controls/button';
import { MoneyField } from '../money';

/** What the team may spend on agents outside it, and where it finds public ones. */
export function TeamOutside(): ReactElement {
  const { spending_limit, partners = {} } = useTeam((store) => store.team);
  const remove = (name: string): void =>
    changeTeam({ partners: unlessEmpty(patched(partners, { [name]: undefined })) });
  return (
    <>
      <MoneyField
        label="Spending limit"
        placeholder="Nothing"
        note="The most that one run may pay or owe to agents that have a price."
        value={spending_limit}
        onChange={(limit) => changeTeam({ spending_limit: limit })}
      />
      <Button onClick={() => showSettings('ledger')}>Show the ledger</Button>
      {Object.entries(partners).map(([name, { url }]) => (
        <div key={name} className="row">
          <div className="grow">
            <p className="clip">{name}</p>
            <p className="field-note clip">{url}</p>
          </div>
          <IconButton label={`Remove the partner ${name}`} Icon={X} onClick={() => remove(name)} />
        </div>
      ))}
      <Button Icon={Plus} onClick={() => showAdding({ what: 'partner' })}>
        Add a partner…
      </Button>
    </>
  );
}
