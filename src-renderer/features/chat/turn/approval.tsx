import { CircleQuestionMark, Hand, Info, TriangleAlert } from 'lucide-react';
import { type MouseEvent, type ReactElement, useState } from 'react';
import { coveredBy } from '@domain/run/approvals';
import type { Approval, Decision, Preview } from '@protocol/events/approval';
import { focusMessage } from '../../../entities/chat/store';
import { Button, IconButton } from '../../../ui/controls/button';
import { TextBox } from '../../../ui/controls/fields';
import { isSendKey } from '../../../ui/controls/keys';
import { AgentTag, agentIn } from '../../../ui/looks/agent';
import { Chip, type Look } from '../../../ui/looks/patterns';
import { toned } from '../../../ui/looks/tone';
import { attempt } from '../../../ui/overlays/toasts';
import { Verbatim } from '../../../ui/text/verbatim';
import { revealed } from '../../../ui/text/verbatim-text';
import { decide } from '../send';
import type { InRun } from './in-run';
import { PaymentApproval } from './payment-approval';

const KINDS: Record<Approval['kind'], Look> = {
  permission: { label: 'Needs approval', Icon: Hand, tone: 'amber' },
  unknown_outcome: { label: 'Outcome unknown', Icon: CircleQuestionMark, tone: 'amber' },
};

const BODY_LABELS: Record<Preview['format'], string> = {
  command: 'Command',
  diff: 'Diff',
  json: 'Arguments',
  text: 'What is sent',
  files: 'Files',
};

export function PreviewBody({ preview: { format, body } }: { preview: Preview }): ReactElement {
  return <Verbatim label={BODY_LABELS[format]} text={body} format={format === 'files' ? 'text' : format} />;
}

/** An approval that is open. Once it is answered, its skill call's line tells of it. */
export function ApprovalCard(props: InRun & { approval: Approval }): ReactElement {
  const { payment } = props.approval;
  return payment ? <PaymentApproval {...props} order={payment} /> : <CallApproval {...props} />;
}

function CallApproval({ run, state, approval }: InRun & { approval: Approval }): ReactElement {
  const { approval_id, agent_id, kind, skill, preview } = approval;
  const [busy, setBusy] = useState(false);
  const [supplied, setSupplied] = useState<string>();
  const prefix = preview.standing === 'none' ? undefined : preview.usual_prefix;
  const title = revealed(preview.title);

  async function answer(
    { detail }: Pick<MouseEvent, 'detail'>,
    decision: Decision,
    prefix?: string,
  ): Promise<void> {
    // The second half of a double click would land on the card that has moved up into this one's place.
    if (detail > 1) return;
    setBusy(true);
    if (
      await attempt(
        decide(run, approval_id, decision, ['supply', 'deny'].includes(decision) ? { supplied } : { prefix }),
      )
    )
      focusMessage();
    else setBusy(false);
  }

  const choice = (decision: Decision, label: string, look?: 'primary'): ReactElement => (
    <Button look={look} disabled={busy} onClick={(event) => void answer(event, decision)}>
      {label}
    </Button>
  );

  return (
    <section
      className="card approval stack box"
      aria-label={`Approval: ${title}`}
      data-open
      tabIndex={-1}
      style={toned('amber')}
    >
      <header className="row">
        <AgentTag agent={agentIn(state, agent_id)} />
        <Chip {...KINDS[kind]} />
      </header>
      <h3>{title}</h3>
      <PreviewBody preview={preview} />
      {preview.note && (
        <p className="protection" data-unprotected={preview.unprotected}>
          {preview.unprotected ? <TriangleAlert /> : <Info />}
          {preview.note}
        </p>
      )}
      {kind === 'permission' ? (
        <>
          <div className="row options">
            {choice('allow-once', 'Allow once', 'primary')}
            {preview.standing !== 'none' && choice('allow-always', 'Allow always')}
            {choice('deny', 'Deny')}
            {prefix && (
              <Button disabled={busy} onClick={(event) => void answer(event, 'allow-always', prefix)}>
                <span>
                  Always for <code>{revealed(prefix)} …</code>
                </span>
              </Button>
            )}
          </div>
          <TextBox
            aria-label="Reason to deny"
            placeholder="To deny it, say why (optional)"
            value={supplied ?? ''}
            onText={setSupplied}
            onKeyDown={(event) =>
              isSendKey(event) && supplied?.trim() && !busy && void answer({ detail: 0 }, 'deny')
            }
          />
          {preview.standing === 'none' ? (
            <p className="field-note scope">
              {preview.format === 'text'
                ? 'You are asked each time.'
                : 'You are asked each time that this file would change.'}
            </p>
          ) : (
            <p className="field-note scope">
              <strong>Allow always</strong> covers {revealed(coveredBy(preview))}.{' '}
              {prefix && (
                <>
                  <strong>Always for</strong> also covers other arguments, but no second command or
                  redirection.{' '}
                </>
              )}
              It holds for {preview.sends_to ? 'this team' : `this agent's ${skill}`}, until{' '}
              {preview.changed_at !== undefined && 'an agent changes a file that it may run, or '}you revoke
              it in the settings.
            </p>
          )}
        </>
      ) : supplied === undefined ? (
        <div className="row options">
          {choice('retry', 'Run it again')}
          {choice('skip', 'Skip it')}
          <Button disabled={busy} onClick={() => setSupplied('')}>
            Supply its result…
          </Button>
        </div>
      ) : (
        <>
          <textarea
            className="input"
            aria-label="Its result"
            placeholder="What the agent is told that the call gave"
            autoFocus
            value={supplied}
            onChange={({ target }) => setSupplied(target.value)}
          />
          <div className="row options">
            {choice('supply', 'Use this result', 'primary')}
            <Button onClick={() => setSupplied(undefined)}>Back</Button>
          </div>
        </>
      )}
    </section>
  );
}

/** Leads to the first open approval, which may have been scrolled out of sight. */
export function ApprovalShortcut(): ReactElement {
  return (
    <IconButton
      label="Go to the open approval"
      className="icon approval-shortcut"
      Icon={Hand}
      onClick={() => document.querySelector<HTMLElement>('.approval')?.focus()}
    />
  );
}
