// Finds a task that asks one teammate the same thing again and again. It stops nothing, so it can be less sure than the guards.
import { textOf } from '../domain/messages';
import { type Gist, gistOf } from '../domain/run/same-call';
import { Flag, Kind, grouped } from './outline';
import type { Trace } from './trace';

const LEAST = { exact: 3, varied: 5 };
/** Only the latest requests to a teammate are read, and only their beginnings. */
const MOST = { requests: 200, chars: 2000 };
/** The share of the shorter request's words that the other has too. */
const ALIKE = 0.6;

export interface Repeat {
  seqs: [number, ...number[]];
  isExact: boolean;
}

/** Other numbers name other things, as chapters 1 to 6 do. */
function isAlike({ words: a, numbers }: Gist, { words: b, numbers: others }: Gist): boolean {
  return (
    numbers === others && [...a].filter((word) => b.has(word)).length >= ALIKE * Math.min(a.size, b.size)
  );
}

/** The largest group of requests that are like one of them. Those sent side by side are parts of one job. */
function varied(trace: Trace, seqs: number[]): number[] {
  const { outline } = trace;
  const inTurn = seqs.filter((seq, at) => at === 0 || (outline.get('end', seqs[at - 1]!) || Infinity) < seq);
  if (inTurn.length < LEAST.varied) return [];
  const requests = inTurn.slice(-MOST.requests).map((seq) => {
    const event = trace.eventAs('message', seq);
    const text = event ? textOf(event.message).slice(0, MOST.chars) : '';
    return { seq, gist: gistOf(text) };
  });
  const groups = requests.slice(-10).map(({ gist }) => requests.filter((other) => isAlike(gist, other.gist)));
  return groups.toSorted((a, b) => b.length - a.length)[0]?.map(({ seq }) => seq) ?? [];
}

const largestFirst = (seqs: number[], keyOf: (seq: number) => unknown): number[][] =>
  grouped(seqs, keyOf).toSorted((a, b) => b.length - a.length);

export function repeatedRequests(trace: Trace): Repeat[] {
  const { outline } = trace;
  const { parent, to, print } = outline.data.columns;
  const requests = outline.where((seq) => outline.kind(seq) === Kind.task && !outline.has(seq, Flag.routed));
  return largestFirst(requests, (seq) => `${parent[seq]} ${to[seq]}`)
    .slice(0, 20)
    .flatMap((seqs): Repeat[] => {
      const [exact = []] = largestFirst(seqs, (seq) => print[seq]);
      const alike = varied(trace, seqs);
      const isExact = alike.length < LEAST.varied || exact.length >= alike.length;
      const [first, ...rest] = isExact ? exact : alike;
      return first && rest.length + 1 >= LEAST.exact ? [{ seqs: [first, ...rest], isExact }] : [];
    });
}
