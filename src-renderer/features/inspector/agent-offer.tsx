import type { ReactElement } from 'react';
import { CheckField, TextField } from '../../ui/fields';
import { MoneyField } from './money';
import type { AgentFields } from './node-parts';

/** What an agent offers to those outside its team. */
export function AgentOffer({ agent, onChange }: AgentFields): ReactElement {
  return (
    <>
      <CheckField
        label="Public"
        note="Other teams may ask it by its id alone."
        checked={agent.public ?? false}
        onChange={(on) => onChange({ public: on || undefined })}
      />
      <MoneyField
        label="Price per task"
        placeholder="Free"
        note="Owed by a caller outside this team."
        value={agent.price}
        onChange={(price) => onChange({ price })}
      />
      <TextField
        label="Payment address"
        note="Shown to agents that find it. Muster pays nothing."
        value={agent.payment_address}
        onChange={(payment_address) => onChange({ payment_address })}
      />
    </>
  );
}
