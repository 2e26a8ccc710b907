import type { ReactElement } from 'react';
import { Agent } from '@protocol/team/team';
import { useTeam } from '../../../entities/team/store';
import { FlagField, TextField } from '../../../ui/controls/fields';
import { MoneyField } from '../money';
import { Section } from '../section';
import { agentFields } from './node-parts';

/** What an agent offers to those outside its team. */
export function AgentOffer({ agent }: { agent: Agent }): ReactElement {
  const field = agentFields(agent);
  const takesPayment = useTeam(({ team }) => Boolean(team.payments?.facilitator));
  return (
    <Section title="For other teams" folded>
      <FlagField label="Public" note="Other teams may ask it by its id alone." {...field('public')} />
      <MoneyField
        label="Price per task"
        placeholder="Free"
        note={
          takesPayment
            ? "Paid by a caller outside this team. The currency is the token's symbol, such as USDC."
            : 'Owed by a caller outside this team.'
        }
        {...field('price')}
      />
      <TextField
        label="Payment address"
        note={
          takesPayment
            ? 'The address that its payments go to.'
            : 'Shown to agents that find it. To be paid there, give the team a facilitator, under Payments.'
        }
        {...field('payment_address')}
      />
    </Section>
  );
}
