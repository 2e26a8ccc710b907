import type { ReactElement } from 'react';
import { describeMoney } from '@domain/money';
import type { CardSummary, Profile } from '@protocol/frames/outside';
import './profile.css';

const SHOWN_SKILLS = 8;

/** What an agent outside the team says of itself. */
export function ProfileFacts({
  profile,
}: {
  profile: Omit<Profile, 'skills'> & Partial<CardSummary>;
}): ReactElement {
  const { name, description, price, payment_address, skills = [], endpoint } = profile;
  const more = skills.length > SHOWN_SKILLS ? `, and ${skills.length - SHOWN_SKILLS} more` : '';
  const facts = [
    [
      'Skills',
      skills
        .slice(0, SHOWN_SKILLS)
        .map((skill) => skill.name || skill.id)
        .join(', ') + more,
    ],
    ['Price', price?.amount ? `${describeMoney(price)} a task` : 'None stated'],
    ['Pay to', payment_address],
    ['Tasks go to', endpoint],
  ];
  return (
    <section className="profile" aria-label={`About ${name}`}>
      <strong>{name}</strong>
      {description && <p className="plain-text">{description}</p>}
      <dl>
        {facts.map(
          ([label, text]) =>
            text && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{text}</dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}
