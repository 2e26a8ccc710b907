// What the timeline's views share: how a row looks, and who it is between.
import {
  Activity,
  Brain,
  Bug,
  Coins,
  Ellipsis,
  Flag,
  GitBranch,
  Hand,
  ListChecks,
  Pause,
  Play,
  ShieldQuestionMark,
  Sparkles,
  StickyNote,
  TimerOff,
  TriangleAlert,
  Unplug,
  UserPlus,
  Wrench,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunState } from '@domain/run/run-state';
import { FATE_WORDS } from '@domain/words/debug-events';
import type { Problem } from '@protocol/problem';
import type { RowDetail, RowKind, RowText, Span, TraceRow } from '@protocol/views/trace';
import { useView } from '../../entities/window/view';
import { AgentTag, agentIn } from '../../ui/looks/agent';
import { type Look, PATTERNS } from '../../ui/looks/patterns';
import { Failure } from '../../ui/states';
import { fineDuration } from '../../ui/text/format';

const RUN: Look = { label: 'Run', Icon: Flag, tone: 'slate' };
const APPROVAL: Look = { label: 'Approval', Icon: ShieldQuestionMark, tone: 'amber' };
const DEBUGGER: Look = { label: 'Debugger', Icon: Bug, tone: 'pink' };

const LOOKS: Partial<Record<RowKind, Look>> = {
  model: { label: 'Model', Icon: Sparkles, tone: 'violet' },
  skill: { label: 'Skill', Icon: Wrench, tone: 'teal' },
  tool: { label: 'Tool', Icon: Wrench, tone: 'slate' },
  request_timed_out: { label: 'Time-out', Icon: TimerOff, tone: 'amber' },
  agent_joined: { label: 'Agent', Icon: UserPlus, tone: 'slate' },
  agent_died: { label: 'Process', Icon: Unplug, tone: 'red' },
  note_written: { label: 'Note', Icon: StickyNote, tone: 'violet' },
  plan_set: { label: 'Plan', Icon: ListChecks, tone: 'violet' },
  memory_changed: { label: 'Memory', Icon: Brain, tone: 'violet' },
  price_agreed: { label: 'Price', Icon: Coins, tone: 'slate' },
  debt_recorded: { label: 'Debt', Icon: Coins, tone: 'amber' },
  payment_changed: { label: 'Payment', Icon: Coins, tone: 'green' },
  warning: { label: 'Warning', Icon: TriangleAlert, tone: 'amber' },
  approval_requested: APPROVAL,
  approval_resolved: APPROVAL,
  run_paused: { ...RUN, Icon: Pause },
  run_resumed: { ...RUN, Icon: Play },
  message_held: DEBUGGER,
  message_released: DEBUGGER,
  breakpoints_set: DEBUGGER,
  pace_set: DEBUGGER,
  run_forked: { ...DEBUGGER, label: 'Fork', Icon: GitBranch },
};

export const WAITS: Record<Span['waits_for'], string> = {
  agent: 'Waited to start',
  slot: 'Waited for a model slot',
  person: 'Waited for you',
};

export function lookOfRow({ kind, via }: Pick<RowText, 'kind' | 'via'>): Look {
  return via ? PATTERNS[via] : (LOOKS[kind] ?? RUN);
}

export const useHiacp = (): boolean => useView(({ hiacp }) => hiacp);

type Worded = Pick<TraceRow, 'kind' | 'act' | 'plain'> & { failed?: boolean };

export function Act({ kind, act, plain, failed }: Worded): ReactElement {
  const hiacp = useHiacp();
  return (
    <span className="trace-act clip" data-message={hiacp && kind === 'message'} data-failed={failed}>
      {hiacp ? act : (plain?.verb ?? act)}
    </span>
  );
}

/** Who did what to whom, as a sentence: "Lead asked Researcher". */
export function Sentence({ row, run }: { row: TraceRow; run?: RunState }): ReactElement {
  const { from, to } = row;
  return (
    <span className="trace-route">
      {from && <AgentTag agent={agentIn(run, from)} />} <Act {...row} />{' '}
      {to && <AgentTag agent={agentIn(run, to)} />}
    </span>
  );
}

export function Summary({ row: { summary, plain } }: { row: TraceRow }): string {
  return useHiacp() ? summary : (plain?.text ?? summary);
}

export function ByHand({ by_hand }: Pick<RowText, 'by_hand'>): ReactElement | null {
  return by_hand ? <Hand className="by-hand" aria-label={FATE_WORDS[by_hand]} /> : null;
}

export const secondsIn = (run: RunState, at: number): string => `${((at - run.start.at) / 1000).toFixed(2)}s`;

export const idleIn = ({ gaps }: Span): number => gaps.reduce((sum, [from, to]) => sum + to - from, 0);

/** How long a task or step took, from first to last. */
export function Took({ row: { at, span }, live }: { row: TraceRow; live: boolean }): ReactElement {
  const open = live ? <Ellipsis aria-label="Under way" /> : 'open';
  return (
    <span className="trace-number">
      {span && (span.ended === null ? open : fineDuration(span.ended - at - idleIn(span)))}
    </span>
  );
}

export function Unreadable({ problem, retry }: { problem: Problem; retry: () => void }): ReactElement {
  return <Failure Icon={Activity} title="This trace cannot be read" problem={problem} onRetry={retry} />;
}

export interface DetailProps {
  runId: string;
  run: RunState;
  detail: RowDetail;
}
