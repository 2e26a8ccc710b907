import { Trash } from 'lucide-react';
import type { ReactElement } from 'react';
import { nameOf } from '@domain/team/agents';
import { DEFAULT_REVISIONS, EDGE_KINDS, Edge, type EdgeKind, type Team } from '@protocol/team/team';
import { editTeam } from '../../state/team';
import { changeEdgeKind, deleteSelected } from '../../state/team-actions';
import { changeEdge, freeKinds } from '../../state/team-edits';
import { IconButton } from '../../ui/button';
import { CheckField, NumberField } from '../../ui/fields';
import { PATTERNS } from '../../ui/patterns';
import { toned } from '../../ui/tone';

const MEANINGS: Record<EdgeKind, (from: string, to: string) => string> = {
  delegate: (from, to) => `${from} may ask ${to}, and gets the result back.`,
  handoff: (from, to) => `${from} may pass its task on. ${to} then answers the asker.`,
  next: (from, to) => `${from}'s result always goes on to ${to}.`,
  review: (from, to) => `${to} checks ${from}'s result, and may send it back.`,
  backup: (from, to) => `${to} takes over when ${from} fails, refuses or is gone.`,
};

export function EdgeInspector({
  team,
  edge,
  index,
}: {
  team: Team;
  edge: Edge;
  index: number;
}): ReactElement {
  const named = (id: string): string => nameOf(team.agents.find((agent) => agent.id === id) ?? { id });
  const [from, to] = [named(edge.from), named(edge.to)];
  const free = freeKinds(team, edge.from, edge.to);
  const change = (values: Partial<Edge>): void => editTeam((now) => changeEdge(now, index, values));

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
              className="kind"
              style={toned(tone)}
              title={isTaken ? 'These two already have such an edge.' : MEANINGS[kind](from, to)}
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
              {isChosen && <span className="field-note">{MEANINGS[kind](from, to)}</span>}
            </label>
          );
        })}
      </fieldset>
      {edge.kind === 'delegate' && (
        <>
          <CheckField
            label="Required"
            note={`${from} must ask ${to} before it answers.`}
            checked={edge.required === true}
            onChange={(on) => change({ required: on || undefined })}
          />
          <CheckField
            label="Share context"
            note={`${to} also sees ${from}'s own task and the answers so far. A small model shares these anyway, within the team.`}
            checked={edge.share_context === true}
            onChange={(on) => change({ share_context: on || undefined })}
          />
        </>
      )}
      {edge.kind === 'next' && (
        <CheckField
          label="Share context"
          note={`${to} also gets the results of the stages before ${from}.`}
          checked={edge.share_context === true}
          onChange={(on) => change({ share_context: on || undefined })}
        />
      )}
      {edge.kind === 'review' && (
        <NumberField
          label="Revisions"
          note="How often the result may be sent back."
          placeholder={String(DEFAULT_REVISIONS)}
          schema={Edge.shape.max_revisions}
          value={edge.max_revisions}
          onChange={(max_revisions) => change({ max_revisions })}
        />
      )}
    </div>
  );
}
