// What the chat and the canvas need of a run, bounded however long the run is.
import { sumOfUsage } from '../domain/run/usage';
import type { RunEvent } from '../protocol/events/events';
import { USER } from '../protocol/hiacp';
import { type Excerpt, type ExcerptQuery, type RunTotals, TRACE_MAX } from '../protocol/views/trace';
import { Flag, Kind, type Outline, remembered } from './outline';
import type { Trace } from './trace';

const KEPT = { openTasks: 100, latestTasks: 24, stepsPerTask: 8, ofEachAside: 20, files: 500 };
const MARKS = 100;

/** Says yes to the first `most` of each key. */
function quota(most: number): (key: number) => boolean {
  const taken = new Map<number, number>();
  return (key) => {
    const count = taken.get(key) ?? 0;
    if (count < most) taken.set(key, count + 1);
    return count < most;
  };
}

/** The tasks and other rows that a long run is cut down to. */
function choose(outline: Outline, until: number, pin: number | undefined): Uint8Array {
  const kept = new Uint8Array(until + 1);
  const { task, parent, to, from, name, type, end } = outline.data.columns;
  const keep = (row = 0): void => {
    if (!row || kept[row]) return;
    kept[row] = 1;
    keep(task[row]);
    keep(parent[row]);
  };
  const isOpen = (seq: number): boolean => !end[seq] || (end[seq] ?? 0) > until;
  const [user, note, approval, hold] = [USER, 'note_written', 'approval_requested', 'message_held'].map(
    (word) => outline.numberOf(word),
  );
  const [open, latest, aside] = [quota(KEPT.openTasks), quota(KEPT.latestTasks), quota(KEPT.ofEachAside)];
  const [lastOfAgent, lastOfNote] = [quota(1), quota(1)];
  // Asides are counted by their event's type, and questions by a number that no type has.
  const questions = -1;

  function isWanted(seq: number): boolean {
    switch (outline.kind(seq)) {
      case Kind.task: {
        if (to[seq] === user) return aside(questions) || isOpen(seq);
        const isLast = lastOfAgent(to[seq] ?? 0);
        return latest(0) || isLast || !parent[seq] || (isOpen(seq) && open(0));
      }
      case Kind.message:
        return from[seq] === user && !outline.has(seq, Flag.ofTask) && aside(type[seq] ?? 0);
      case Kind.other:
        if (type[seq] === note) return lastOfNote(name[seq] ?? 0);
        if (type[seq] === hold && isOpen(seq)) return true;
        return aside(type[seq] ?? 0) || (type[seq] === approval && isOpen(seq) && isOpen(task[seq] ?? 0));
      default:
        return false;
    }
  }

  function keepSuccessors(): void {
    for (let seq = 2; seq <= until; seq++)
      if (outline.has(seq, Flag.successor) && kept[parent[seq] ?? 0]) keep(seq);
  }

  for (let seq = until; seq > 1; seq--) if (isWanted(seq)) keep(seq);
  if (pin !== undefined && pin <= until) keep(outline.get('row', pin));
  keepSuccessors();
  const steps = quota(KEPT.stepsPerTask);
  for (let seq = until; seq > 1; seq--) {
    const isStep = outline.kind(seq) === Kind.model || outline.kind(seq) === Kind.tool;
    if (isStep && kept[task[seq] ?? 0] && (steps(task[seq] ?? 0) || (isOpen(seq) && open(1)))) keep(seq);
  }
  // Last, so that a task which is here only for its file does not bring its other steps.
  const makers = [...outline.data.files.values()].filter((seq) => seq <= until).toSorted((a, b) => b - a);
  for (const seq of makers.slice(0, KEPT.files)) keep(seq);
  keepSuccessors();
  return kept;
}

function seqsOf(outline: Outline, until: number, pin: number | undefined): number[] {
  if (until <= TRACE_MAX.wholeEvents) return Array.from({ length: until }, (_, index) => index + 1);
  const kept = choose(outline, until, pin);
  const { task, row, parent } = outline.data.columns;
  return outline.where((seq) => {
    if (seq > until) return false;
    if (outline.has(seq, Flag.ofTask)) return kept[task[seq] ?? 0] === 1;
    // An approval comes with its step and a release with its hold, so that none looks open that is not.
    const owner = (outline.kind(seq) === Kind.other && parent[seq]) || row[seq];
    return outline.has(seq, Flag.ofRun) || kept[owner ?? 0] === 1;
  });
}

function lightened(event: RunEvent): RunEvent {
  if (event.type === 'agent_died') return { ...event, task_ids: [] };
  if (event.type !== 'step_started' || event.input.kind !== 'model') return event;
  return { ...event, input: { ...event.input, added: [], tools: undefined, format: undefined } };
}

const allTotals = remembered<RunTotals>();

function totalsOf(outline: Outline): RunTotals {
  return allTotals(outline, '', () => {
    const { length, counts, ids, usage } = outline.data;
    const failures = outline.flagged(Flag.failed);
    const marks = new Map(failures.map((seq) => [Math.ceil((seq * MARKS) / length), seq]));
    return {
      ...counts,
      events: length,
      last_at: outline.at(length),
      tasks: ids.tasks.size,
      failures: failures.length,
      retries: outline.flagged(Flag.retried).filter((seq) => outline.has(seq, Flag.failed)).length,
      marks: [...marks.values()],
      usage: { total: sumOfUsage(usage.values()), agents: structuredClone([...usage]) },
    };
  });
}

/** A replay stops at every row but an acceptance, and at the run's end. */
function nextStop(outline: Outline, from: number, step: 1 | -1): number | null {
  for (let seq = from + step; seq >= 1 && seq <= outline.length; seq += step) {
    if ((outline.isRow(seq) && !outline.isAcceptance(seq)) || seq === outline.length) return seq;
  }
  return null;
}

export function excerptOf(trace: Trace, query: ExcerptQuery): Excerpt {
  const { outline } = trace;
  const until = Math.min(query.until ?? Infinity, outline.length);
  const seqs = seqsOf(outline, until, query.pin);
  const known = new Set(query.known);
  return {
    seqs,
    json: JSON.stringify(seqs.filter((seq) => !known.has(seq)).map((seq) => lightened(trace.event(seq)))),
    totals: totalsOf(outline),
    place: {
      at: outline.at(until),
      previous: nextStop(outline, until, -1),
      next: nextStop(outline, until, 1),
    },
  };
}
