import type { ReactElement } from 'react';
import { Agent } from '@protocol/team/team';
import { FlagField, TextField } from '../../../ui/controls/fields';
import { MoneyField } from '../money';
import { Section } from '../section';
import { agentFields } from './node-parts';

/** What an agent offers to those outside its team. */
export function AgentOffer({ agent }: { agent: Agent }): ReactElement {
  const field = agentFields(agent);
  return (
    <Section title="For other teams" folded>
      <FlagField label="Public" note="Other teams may ask it by its id alone." {...field('public')} />
      <MoneyField
        label="Price per task"
        placeholder="Free"
        note="Owed by a caller outside this team."
        {...field('price')}
      />
      <TextField
        label="Payment address"
        note="Shown to agents that find it. Muster pays nothing."
        {...field('payment_address')}
      />
    </Section>
  );
}
