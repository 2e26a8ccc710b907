import { Trash } from 'lucide-react';
import type { ReactElement } from 'react';
import { nameOf } from '@domain/team/agents';
import { EDGES } from '@domain/team/edge-kinds';
import { DEFAULT_REVISIONS, EDGE_KINDS, Edge, type Team } from '@protocol/team/team';
import { changeEdgeKind, deleteSelected } from '../../entities/team/actions';
import { agentOf, changeEdge, freeKinds } from '../../entities/team/edits';
import { editTeam } from '../../entities/team/store';
import { IconButton } from '../../ui/controls/button';
import { FlagField, NumberField, fieldsOf } from '../../ui/controls/fields';
import { PATTERNS } from '../../ui/looks/patterns';
import { toned } from '../../ui/looks/tone';
import { EdgeRoute } from './edge-route';

interface EdgeProps {
  team: Team;
  edge: Edge;
  index: number;
}

export function EdgeInspector({ team, edge, index }: EdgeProps): ReactElement {
  const [from, to] = [nameOf(agentOf(team, edge.from)), nameOf(agentOf(team, edge.to))];
  const free = freeKinds(team, edge.from, edge.to);
  const field = fieldsOf(edge, (values) => editTeam((now) => changeEdge(now, index, values)));

  return (
    <div className="inspector-head stack">
      <div className="row">
        <h2 className="grow">
          {from} → {to}
        </h2>
        <IconButton
          label="Delete edge"
          Icon={Trash}
          onClick={() => deleteSelected({ type: 'edge', index })}
        />
      </div>
      <fieldset className="field">
        <legend>Kind</legend>
        {EDGE_KINDS.map((kind) => {
          const { Icon, label, tone } = PATTERNS[kind];
          const isChosen = kind === edge.kind;
          const isTaken = !isChosen && !free.includes(kind);
          return (
            <label
              key={kind}
              className="kind hoverable"
              style={toned(tone)}
              title={isTaken ? 'These two already have such an edge.' : EDGES[kind].meaning(from, to)}
            >
              <input
                type="radio"
                name="kind"
                className="unseen"
                checked={isChosen}
                disabled={isTaken}
                onChange={() => changeEdgeKind(index, kind)}
              />
              <Icon />
              {label}
              {isChosen && <span className="field-note">{EDGES[kind].meaning(from, to)}</span>}
            </label>
          );
        })}
      </fieldset>
      {edge.kind === 'delegate' && (
        <>
          <FlagField
            label="Required"
            note={`${from} must ask ${to} before it answers.`}
            {...field('required')}
          />
          <FlagField
            label="Share context"
            note={`${to} also sees ${from}'s own task and the answers so far. A small model shares these anyway, within the team.`}
            {...field('share_context')}
          />
        </>
      )}
      {edge.kind === 'next' && (
        <>
          <EdgeRoute team={team} edge={edge} index={index} />
          <FlagField
            label="Share context"
            note={`${to} also gets the results of the stages before ${from}.`}
            {...field('share_context')}
          />
          <FlagField
            label="Order only"
            note={`${to} waits for ${from}, and does not get its result.`}
            {...field('order_only')}
          />
        </>
      )}
      {edge.kind === 'review' && (
        <NumberField
          label="Revisions"
          note="How often the result may be sent back."
          placeholder={String(DEFAULT_REVISIONS)}
          schema={Edge.shape.max_revisions}
          {...field('max_revisions')}
        />
      )}
    </div>
  );
}
