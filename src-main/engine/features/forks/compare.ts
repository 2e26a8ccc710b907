// Lays two runs side by side. Its time grows linearly with their length, however much they differ.
import { setImmediate as breathe } from 'node:timers/promises';
import { append } from '../../../domain/groups';
import { RunState } from '../../../domain/run/run-state';
import { usageOfRun } from '../../../domain/run/usage';
import { dataInWords } from '../../../domain/words/data';
import type { RunEvent, RunSummary } from '../../../protocol/events/events';
import { USER } from '../../../protocol/hiacp';
import { MAX } from '../../../protocol/limits';
import type { ComparedRow, ComparedRun, Comparison, Item } from '../../../protocol/views/comparison';
import { needsPerson } from '../../runs/rules/clock';
import { reusedBy } from './preview';
import { isReshaped, settingChanges } from './team';
import { type Node, treeOf } from './tree';

export interface Recorded {
  run: RunSummary;
  events: RunEvent[];
}

type Pair = [a: Node | undefined, b: Node | undefined];
type Row = Extract<ComparedRow, { same: boolean }>;

/** A stretch of equal rows is folded, but for this many at each end. */
const CONTEXT_ROWS = 2;
const LEAD_IN_CHARS = 120;

const placeOf = ({ item }: Node): string => JSON.stringify([item.kind, item.from, item.to]);
const wholeOf = (node: Node): string => placeOf(node) + node.said;

/** From the surest sign that two belong together to the loosest. */
const LIKENESSES: ((node: Node) => string | undefined)[] = [
  wholeOf,
  ({ id }) => id,
  placeOf,
  ({ item }) => (item.kind === 'request' ? item.kind : undefined),
];

/** In the first run's order. What only the second has follows the last thing before it that both have. */
function paired(left: Node[], right: Node[]): Pair[] {
  const partners = new Map<Node, Node>();
  for (const likeness of LIKENESSES) {
    const free = new Map<string | undefined, Node[]>();
    for (const b of right.toReversed()) {
      const key = partners.has(b) ? undefined : likeness(b);
      if (key !== undefined) append(free, key, b);
    }
    for (const a of left) {
      const b = partners.has(a) ? undefined : free.get(likeness(a))?.pop();
      if (b) partners.set(a, b).set(b, a);
    }
  }
  const extras = new Map<Node | undefined, Pair[]>();
  let last: Node | undefined;
  for (const b of right) {
    if (partners.has(b)) last = partners.get(b);
    else append(extras, last, [undefined, b]);
  }
  return [undefined, ...left].flatMap((a): Pair[] => [
    ...(a ? [[a, partners.get(a)] satisfies Pair] : []),
    ...(extras.get(a) ?? []),
  ]);
}

/** Where two differ only past the cut of their text, or outside it, that place is shown instead. */
function rowOf(depth: number, ...[a, b]: Pair): Row {
  const row = { depth, same: !!a && !!b && wholeOf(a) === wholeOf(b), a: a?.item, b: b?.item };
  if (!a || !b || a.said === b.said || a.item.text !== b.item.text) return row;
  const inWords = [dataInWords(a.said), dataInWords(b.said)];
  const [left = '', right = ''] = inWords[0] === inWords[1] ? [a.said, b.said] : inWords;
  let at = 0;
  while (left[at] === right[at]) at += 1;
  const from = Math.max(0, at - LEAD_IN_CHARS);
  const around = ({ item }: Node, said: string): Item => ({
    ...item,
    text: `…${said.slice(from, from + MAX.comparedChars)}`,
  });
  return { ...row, a: around(a, left), b: around(b, right) };
}

function addRows(rows: Row[], left: Node[], right: Node[], depth: number): Row[] {
  const add = (...[a, b]: Pair): void => {
    if (a || b) rows.push(rowOf(depth, a, b));
  };
  for (const [a, b] of paired(left, right)) {
    add(a, b);
    if (a?.children.length || b?.children.length)
      addRows(rows, a?.children ?? [], b?.children ?? [], depth + 1);
    add(a?.reply, b?.reply);
  }
  return rows;
}

function folded(rows: Row[]): ComparedRow[] {
  const shown: ComparedRow[] = [];
  let equal: Row[] = [];
  const flush = (): void => {
    const skipped = equal.length - 2 * CONTEXT_ROWS;
    shown.push(
      ...(skipped > 1
        ? [...equal.slice(0, CONTEXT_ROWS), { skipped }, ...equal.slice(-CONTEXT_ROWS)]
        : equal),
    );
    equal = [];
  };
  for (const row of rows) {
    if (!row.same) flush();
    (row.same ? equal : shown).push(row);
  }
  flush();
  return shown;
}

function isPersonsAct(event: RunEvent): boolean {
  if (event.type === 'message') return event.message.sender_id === USER;
  return [
    'approval_resolved',
    'message_released',
    'breakpoints_set',
    'pace_set',
    'run_stopping',
    'run_paused',
  ].includes(event.type);
}

/** Folds the run, and counts the time between its events unless nobody was at work. */
async function read({
  run,
  events,
}: Recorded): Promise<{ state: RunState; totals: ComparedRun; tree: Node[] }> {
  const state = RunState.from(events.slice(0, 1));
  let [milliseconds, at, owned] = [0, state.start.at, true];
  for (const event of events.slice(1)) {
    const isBack = event.type === 'run_resumed' || event.type === 'run_forked';
    if (owned && !isBack && !(isPersonsAct(event) && needsPerson(state))) milliseconds += event.at - at;
    owned = isBack || (owned && event.type !== 'run_paused');
    at = event.at;
    state.apply(event);
    if (event.seq % MAX.eventsPerPage === 0) await breathe();
  }
  const { total, agents } = usageOfRun(state);
  const totals: ComparedRun = {
    run,
    agents: [...state.agents.values()].map(({ id, name, color, icon }) => ({ id, name, color, icon })),
    messages: state.messageIds.size,
    usage: total,
    reused: reusedBy(events, state.start.fork?.seq ?? 0),
    milliseconds,
    tokens_by_agent: agents.map(([id, usage]) => [id, usage.input_tokens + usage.output_tokens]),
  };
  return { state, totals, tree: treeOf(events, state) };
}

const earliest = ({ a, b }: { a?: Item; b?: Item }): number =>
  Math.min(a?.seq ?? Infinity, b?.seq ?? Infinity);

export async function compareRuns(first: Recorded, second: Recorded): Promise<Comparison> {
  const [a, b] = [await read(first), await read(second)];
  await breathe();
  const all = addRows([], a.tree, b.tree, 0);
  const differing = all.filter(({ same }) => !same);
  const divergence = differing.reduce<Row | null>(
    (found, row) => (found && earliest(found) <= earliest(row) ? found : row),
    null,
  );
  const rows = folded(all).slice(0, MAX.comparedRows);
  const reshaped = isReshaped(a.state.start.team, b.state.start.team);
  return {
    a: a.totals,
    b: b.totals,
    changes: [
      ...settingChanges(a.state.start, b.state.start),
      ...(reshaped ? ['Agents, edges or skills'] : []),
    ],
    divergence: divergence && { a: divergence.a, b: divergence.b },
    differences: differing.length,
    rows,
    more: differing.length - rows.filter((row) => 'same' in row && !row.same).length,
  };
}
