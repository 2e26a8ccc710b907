import { Crown } from 'lucide-react';
import type { ReactElement } from 'react';
import { nameOf } from '@domain/team/agents';
import { heirsOf, lacksLead } from '@domain/team/lead';
import { makeLead } from '../../../entities/team/actions';
import { useTeam } from '../../../entities/team/store';
import { Button } from '../../../ui/controls/button';
import { Callout } from '../../../ui/states';

/** Any other agent can be made the lead on the canvas. */
const MOST_OFFERS = 3;

export function NoLead(): ReactElement | null {
  const team = useTeam((store) => store.team);
  if (!lacksLead(team)) return null;
  return (
    <Callout message="The team has no lead, so it cannot run.">
      {heirsOf(team)
        .slice(0, MOST_OFFERS)
        .map((agent) => (
          <Button key={agent.id} Icon={Crown} onClick={() => makeLead(agent.id)}>
            <span className="clip">Make {nameOf(agent)} the lead</span>
          </Button>
        ))}
    </Callout>
  );
}
