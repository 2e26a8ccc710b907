// Where a run's time went: its critical path, summed by what was being waited for.
import { fineDuration } from '../domain/words/figures';
import type { Diagnosis, TimeShare } from '../protocol/views/trace';
import { criticalPath } from './critical-path';
import { Flag, Kind } from './outline';
import type { Trace } from './trace';

type Cause = Pick<TimeShare, 'kind' | 'label'>;

const OTHER: Cause = { kind: 'other', label: 'starting agents and passing messages' };
const PAUSED: Cause = { kind: 'paused', label: 'being paused or closed' };
const RETRYING: Cause = { kind: 'slot', label: 'retrying failed model calls' };
const HELD: Cause = { kind: 'paused', label: 'being held in the debugger' };
const WAITS = {
  agent: OTHER,
  slot: { kind: 'slot', label: 'waiting for a model slot' },
  person: { kind: 'person', label: 'waiting for you' },
} satisfies Record<string, Cause>;

export function timeOf(trace: Trace): Diagnosis['time'] {
  const { outline, nameOf } = trace;
  const shares = new Map<string, TimeShare & { most: number }>();
  function add(cause: Cause, seq: number, milliseconds: number): void {
    if (milliseconds <= 0) return;
    const share = shares.get(cause.label) ?? { ...cause, milliseconds: 0, seq, most: 0 };
    share.milliseconds += milliseconds;
    if (milliseconds > share.most) Object.assign(share, { seq, most: milliseconds });
    shares.set(cause.label, share);
  }

  // Before a resumption nothing ran, whatever was open. Before a release, only a model call can have.
  const resumptions = outline.ofType('run_resumed');
  const releases = [...outline.ofType('message_released'), ...outline.ofType('pace_set')];
  function spend(cause: Cause, span: number, from: number, to: number): void {
    let milliseconds = outline.at(to) - outline.at(from);
    for (const [ends, idle] of [
      [resumptions, PAUSED],
      [cause.kind === 'model' ? [] : releases, HELD],
    ] as const) {
      for (const seq of ends) {
        const gap = seq > from && seq <= to ? outline.at(seq) - outline.at(seq - 1) : 0;
        add(idle, seq, gap);
        milliseconds -= gap;
      }
    }
    add(cause, span, milliseconds);
  }

  function workOf(span: number): Cause {
    const kind = outline.kind(span);
    if (kind === Kind.model)
      return { kind: 'model', label: `model calls by ${nameOf(outline.word('from', span))}` };
    return kind === Kind.tool ? { kind: 'skill', label: `running ${outline.word('name', span)}` } : OTHER;
  }

  for (const { span, from, to } of criticalPath(outline).stretches) {
    if (outline.at(from) === outline.at(to)) continue;
    const begun = Math.max(from, Math.min(outline.get('begun', span) || to, to));
    // The wait before another try lies in the task, between two calls, or in the next call's queue.
    const before =
      outline.kind(span) === Kind.model ? outline.get('previousSibling', span) : outline.get('row', from);
    const isRetry = outline.has(before, Flag.retried);
    const isLost = outline.has(span, Flag.retried) || (isRetry && outline.kind(span) === Kind.task);
    spend(isRetry ? RETRYING : WAITS[trace.waitsFor(span)], span, from, begun);
    spend(isLost ? RETRYING : workOf(span), span, begun, to);
  }

  const sorted = [...shares.values()]
    .map(({ kind, label, milliseconds, seq }) => ({ kind, label, milliseconds, seq }))
    .sort((a, b) => b.milliseconds - a.milliseconds);
  const milliseconds = sorted.reduce((sum, share) => sum + share.milliseconds, 0);
  const [top] = sorted;
  const text = top
    ? `Of ${fineDuration(milliseconds)}, ${Math.round((100 * top.milliseconds) / milliseconds)}% went on ${top.label}.`
    : 'No time has passed yet.';
  return { text, milliseconds, shares: sorted };
}
