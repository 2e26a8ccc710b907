import type { ReactElement } from 'react';
import { describeNetwork } from '@domain/features/payments/networks';
import { describeMoney } from '@domain/money';
import type { CardSummary, Profile } from '@protocol/frames/outside';
import { type Fact, FactList } from '../text/facts';
import './profile.css';

const SHOWN_SKILLS = 8;

type AnyProfile = Omit<Profile, 'skills'> & Partial<CardSummary>;

/** What an agent outside the team says of itself. */
export function ProfileFacts({ profile }: { profile: AnyProfile }): ReactElement {
  const { name, description, price, payment_address, paid_on, skills = [], endpoint } = profile;
  const more = skills.length > SHOWN_SKILLS ? `, and ${skills.length - SHOWN_SKILLS} more` : '';
  const names = skills.slice(0, SHOWN_SKILLS).map((skill) => skill.name || skill.id);
  const facts: Fact[] = [
    ['Skills', names.join(', ') + more],
    ['Price', price?.amount ? `${describeMoney(price)} a task` : 'None stated'],
    ['Paid by', paid_on !== undefined && `x402${paid_on && `, on ${describeNetwork(paid_on)}`}`],
    ['Pay to', payment_address],
    ['Tasks go to', endpoint],
  ];
  return (
    <section className="profile box stack" aria-label={`About ${name}`}>
      <strong>{name}</strong>
      {description && <p className="plain-text">{description}</p>}
      <FactList facts={facts} />
    </section>
  );
}
