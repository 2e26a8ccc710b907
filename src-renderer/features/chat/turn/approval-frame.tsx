// What the cards of all open approvals have in common.
import { type MouseEvent, type ReactElement, type ReactNode, useState } from 'react';
import type { RunState } from '@domain/run/run-state';
import type { Approval } from '@protocol/events/approval';
import { focusMessage } from '../../../entities/chat/store';
import { AgentTag, agentIn } from '../../../ui/looks/agent';
import { Chip, type Look } from '../../../ui/looks/patterns';
import { toned } from '../../../ui/looks/tone';
import { orToast } from '../../../ui/overlays/toasts';
import { revealed } from '../../../ui/text/verbatim-text';

type Answering = (give: () => Promise<void>) => (click?: MouseEvent) => Promise<void>;

/** Whether an answer is on its way, and what makes a handler of the work that gives one. */
export function useAnswering(): [boolean, Answering] {
  const [busy, setBusy] = useState(false);
  const answering: Answering = (give) => async (click) => {
    // The second half of a double click would land on the card that has moved up into this one's place.
    if (click && click.detail > 1) return;
    setBusy(true);
    if (await orToast(give())) focusMessage();
    else setBusy(false);
  };
  return [busy, answering];
}

interface FrameProps {
  state: RunState;
  approval: Approval;
  look: Look;
  children: ReactNode;
}

export function ApprovalFrame({ state, approval, look, children }: FrameProps): ReactElement {
  const title = revealed(approval.preview.title);
  return (
    <section
      className="card approval stack box"
      aria-label={`Approval: ${title}`}
      data-open
      tabIndex={-1}
      style={toned('amber')}
    >
      <header className="row">
        <AgentTag agent={agentIn(state, approval.agent_id)} />
        <Chip {...look} />
      </header>
      <h3>{title}</h3>
      {children}
    </section>
  );
}
