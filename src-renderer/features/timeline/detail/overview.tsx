// The detail pane's first tab: what a row says, what it answers or was answered by, and what it took.
import type { ReactElement, ReactNode } from 'react';
import { isFinalReply, isRequest, textOf } from '@domain/messages';
import type { RunState } from '@domain/run/run-state';
import { dollars, speedOf } from '@domain/run/usage';
import { dataInWords } from '@domain/words/data';
import { FATE_WORDS } from '@domain/words/debug-events';
import type { RowDetail } from '@protocol/views/trace';
import { pick } from '../../../entities/window/selection';
import { Chip } from '../../../ui/looks/patterns';
import { Callout } from '../../../ui/states';
import { type Fact, FactList } from '../../../ui/text/facts';
import { clockTime, fineDuration } from '../../../ui/text/format';
import { type DetailProps, Sentence, WAITS, idleIn, lookOfRow, secondsIn } from '../parts';
import { setFilter } from '../store';
import { Passage, asPlain } from './passage';

function timing(run: RunState, { row: { at, span }, exchange, event }: RowDetail): Fact[] {
  const when: Fact = ['At', `${secondsIn(run, at)} (${clockTime(at)})`];
  if (!span) {
    const asked = event.type === 'message' && event.message.in_reply_to !== undefined && exchange[0];
    return [when, ['After its request', asked && fineDuration(at - asked.at)]];
  }
  const waited = (span.begun ?? span.ended ?? at) - at;
  return [
    when,
    [WAITS[span.waits_for], waited > 0 && fineDuration(waited)],
    ['Took', span.ended === null ? 'Not finished' : fineDuration(span.ended - at - idleIn(span))],
    ['Not running for', idleIn(span) > 0 && fineDuration(idleIn(span))],
  ];
}

function spending({ usage, event, row }: RowDetail): Fact[] {
  const input = event.type === 'step_started' && event.input.kind === 'model' ? event.input : undefined;
  const count = (tokens: number): string =>
    `${usage?.estimated ? 'about ' : ''}${tokens.toLocaleString('en')}`;
  return [
    ['Model', input && `${input.model} (${input.mode})`],
    ['Server', input?.server],
    ['Own model calls', row.kind !== 'model' && usage?.calls],
    ['Tokens', usage && `${count(usage.input_tokens)} in, ${count(usage.output_tokens)} out`],
    ['Speed', usage && `${speedOf(usage)} tokens/s`],
    ['Cost', usage?.cost !== undefined && dollars(usage.cost)],
  ];
}

function Facts({ run, detail }: DetailProps): ReactElement {
  const { event, row, conversation_id: conversation } = detail;
  const filterLink = conversation && (
    <button
      type="button"
      className="detail-link"
      title="Show only this conversation"
      onClick={() => setFilter({ conversation })}
    >
      {conversation}
    </button>
  );
  const facts: Fact[] = [
    ...timing(run, detail),
    ...spending(detail),
    ['Replica', event.type === 'step_started' && event.replica],
    ['Debugger', row.by_hand && FATE_WORDS[row.by_hand]],
    ['Written by', event.type === 'message' && event.by_engine && "The engine, in the sender's name"],
    ['Conversation', filterLink],
    ['Event', row.seq],
  ];
  return <FactList className="facts" facts={facts} />;
}

/** A request's reply, or the request that any other row belongs to. */
function Counterpart({ runId, detail: { event, exchange } }: DetailProps): ReactElement | null {
  const asks = event.type === 'message' && isRequest(event.message);
  const other = asks ? exchange.find(({ message }) => isFinalReply(message)) : exchange[0];
  if (!other) return asks ? <p className="faint">No reply yet.</p> : null;
  const isAnswered = event.type === 'message' && event.message.in_reply_to !== undefined;
  return (
    <Passage
      title={asks ? 'Reply' : isAnswered ? 'Request' : 'For the request'}
      text={dataInWords(textOf(other.message))}
    >
      <button type="button" className="detail-link" onClick={() => pick({ runId, seq: other.seq })}>
        Go to the {asks ? 'reply' : 'request'}
      </button>
    </Passage>
  );
}

function Content({ detail: { row, event, outcome } }: DetailProps): ReactNode {
  const error = outcome?.kind === 'error' && <Callout {...outcome.problem} />;
  if (event.type === 'message')
    return (
      event.message.performative !== 'ACCEPT' && (
        <Passage title="Text" text={dataInWords(textOf(event.message))} />
      )
    );
  if (event.type === 'approval_requested')
    return <Passage title={event.approval.preview.title} text={event.approval.preview.body} />;
  if (event.type === 'note_written') return <Passage title={event.key} text={event.text} />;
  if (event.type !== 'step_started') return row.summary && <p className="plain-text">{row.summary}</p>;
  if (event.input.kind === 'model') return error;
  return (
    <>
      <Passage title={`Arguments of ${event.input.name}`} text={asPlain(event.input.arguments)} />
      {outcome?.kind === 'result' ? <Passage title="Result" text={asPlain(outcome.result)} /> : error}
    </>
  );
}

export function Overview(props: DetailProps): ReactElement {
  const { row } = props.detail;
  return (
    <div className="detail-body stack">
      <div className="row detail-head">
        <Sentence row={row} run={props.run} />
        <span className="grow" />
        <Chip {...lookOfRow(row)} />
      </div>
      <Content {...props} />
      {row.kind === 'message' && <Counterpart {...props} />}
      <Facts {...props} />
      {row.kind !== 'message' && <Counterpart {...props} />}
    </div>
  );
}
