import { CircleQuestionMark, Hand, Info, TriangleAlert } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { coveredBy } from '@domain/run/approvals';
import type { Approval, Decision, Preview } from '@protocol/events/approval';
import { Button, IconButton } from '../../../ui/controls/button';
import { TextBox } from '../../../ui/controls/fields';
import type { Look } from '../../../ui/looks/patterns';
import { Verbatim } from '../../../ui/text/verbatim';
import { revealed } from '../../../ui/text/verbatim-text';
import { decide } from '../send';
import { ApprovalFrame, useAnswering } from './approval-frame';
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
  const { approval_id, kind, skill, preview } = approval;
  const [busy, answering] = useAnswering();
  const [supplied, setSupplied] = useState<string>();
  const prefix = preview.standing === 'none' ? undefined : preview.usual_prefix;

  const answer = (decision: Decision, prefix?: string) =>
    answering(() =>
      decide(run, approval_id, decision, ['supply', 'deny'].includes(decision) ? { supplied } : { prefix }),
    );

  const choice = (decision: Decision, label: string, look?: 'primary'): ReactElement => (
    <Button look={look} disabled={busy} onClick={answer(decision)}>
      {label}
    </Button>
  );

  return (
    <ApprovalFrame state={state} approval={approval} look={KINDS[kind]}>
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
              <Button disabled={busy} onClick={answer('allow-always', prefix)}>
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
            onSend={() => supplied?.trim() && !busy && void answer('deny')()}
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
          <TextBox
            multiline
            aria-label="Its result"
            placeholder="What the agent is told that the call gave"
            autoFocus
            value={supplied}
            onText={setSupplied}
          />
          <div className="row options">
            {choice('supply', 'Use this result', 'primary')}
            <Button onClick={() => setSupplied(undefined)}>Back</Button>
          </div>
        </>
      )}
    </ApprovalFrame>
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
