import { TRACE_VERSION, type TraceFormat } from '../../protocol/views/trace-format';
import { html } from './html';
import { mermaid } from './mermaid';
import { otlp } from './otlp';
import type { Source } from './source';

function* hiacp(source: Source): Iterable<string> {
  for (const event of source.events())
    if (event.type === 'message') yield `${JSON.stringify(event.message)}\n`;
}

/** The stamp is part of the first event, so that every line of the file is an event. */
function* events(source: Source): Iterable<string> {
  const { run_id, last_seq } = source.run;
  const trace = { version: TRACE_VERSION, muster: source.version, run_id, events: last_seq };
  for (const event of source.events())
    yield `${JSON.stringify(event.seq === 1 ? { trace, ...event } : event)}\n`;
}

/** Each gives its file in pieces, and works only as far as it is read. */
export const WRITERS: Record<TraceFormat, (source: Source) => Iterable<string>> = {
  hiacp,
  events,
  mermaid,
  otlp,
  html,
};
