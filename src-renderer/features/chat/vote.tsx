import type { ReactElement } from 'react';
import type { RunState } from '@domain/run/run-state';
import type { EventOf } from '@protocol/events/events';
import { verdictOf } from '../../ui/format';
import { Chip, PATTERNS } from '../../ui/patterns';
import { toned } from '../../ui/tone';

export function VoteCard({ state, vote }: { state: RunState; vote: EventOf<'vote_closed'> }): ReactElement {
  const { rules, tally } = vote;
  const votersFor = (option: string | null): string =>
    tally.ballots
      .filter(({ choice }) => choice === option)
      .map(({ agent_id }) => state.nameOf(agent_id))
      .join(', ');
  const silent = votersFor(null);
  return (
    <section className="card stack" aria-label="Vote" style={toned(PATTERNS.vote.tone)}>
      <header className="row">
        <h3>{rules.question}</h3>
        <Chip {...PATTERNS.vote} />
      </header>
      {tally.counts.map(({ option, votes }) => (
        <div key={option} className="count" data-winner={option === tally.winner}>
          <span
            className="count-bar"
            style={{ width: `${(100 * votes) / Math.max(1, tally.ballots.length)}%` }}
          />
          <span>{option}</span>
          <span className="faint clip grow">{votersFor(option)}</span>
          {votes}
        </div>
      ))}
      <p className="faint">
        {verdictOf(tally)}
        {silent && ` No vote from ${silent}.`}
      </p>
    </section>
  );
}
