import {
  Check,
  Circle,
  CircleDashed,
  CircleDot,
  CircleStop,
  CircleX,
  Clock,
  Ellipsis,
  Hourglass,
  LoaderCircle,
  MessageCircleQuestionMark,
  Pause,
  RefreshCw,
  TriangleAlert,
  Wrench,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { AgentStatus } from '@protocol/frames/registry';
import type { Look } from './patterns';
import { toned } from './tone';
import { Working } from './working';

const PHASES = {
  idle: { Icon: Circle, tone: 'slate' },
  queued: { Icon: Hourglass, tone: 'slate' },
  thinking: { Icon: LoaderCircle, tone: 'indigo' },
  tool: { Icon: Wrench, tone: 'blue' },
  waiting: { Icon: Clock, tone: 'slate' },
  asking: { Icon: MessageCircleQuestionMark, tone: 'amber' },
  paused: { Icon: Pause, tone: 'slate' },
  done: { Icon: Check, tone: 'green' },
  stopped: { Icon: CircleStop, tone: 'slate' },
  failed: { Icon: CircleX, tone: 'red' },
} satisfies Record<string, Omit<Look, 'label'>>;
export type Phase = keyof typeof PHASES;

export const PROCESS_LOOKS: Record<AgentStatus | 'offline', Look> = {
  online: { label: 'Online', Icon: CircleDot, tone: 'green' },
  starting: { label: 'Starting', Icon: Ellipsis, tone: 'slate' },
  unresponsive: { label: 'Unresponsive', Icon: TriangleAlert, tone: 'amber' },
  restarting: { label: 'Restarting', Icon: RefreshCw, tone: 'amber' },
  offline: { label: 'Offline', Icon: CircleDashed, tone: 'slate' },
};

export function Status({ label, Icon, tone }: Look): ReactElement {
  return (
    <span className="status" style={toned(tone)}>
      {Icon === LoaderCircle ? <Working /> : <Icon />}
      <span className="clip">{label}</span>
    </span>
  );
}

export function PhaseStatus({ phase, label }: { phase: Phase; label: string }): ReactElement {
  return <Status {...PHASES[phase]} label={label} />;
}
