import { CirclePause, Gauge, Hand, type LucideIcon, MessageCircleQuestionMark } from 'lucide-react';
import type { Wait, WaitingRun } from '@protocol/commands/runs';
import { useCall } from '../../bridge/use-call';

export const WAIT_LOOKS: Record<Wait, { label: string; Icon: LucideIcon }> = {
  approval: { label: 'Approval', Icon: Hand },
  question: { label: 'Question', Icon: MessageCircleQuestionMark },
  held: { label: 'Held message', Icon: CirclePause },
  limit: { label: 'At a limit', Icon: Gauge },
  paused: { label: 'Paused', Icon: CirclePause },
};

const REST_MS = 300;

/** The runs of all teams that wait for the user, oldest first. */
export function useWaitingRuns(): WaitingRun[] {
  return (
    useCall('run.waiting', {}, ({ type }) => type === 'run' || type === 'run_deleted', REST_MS).value ?? []
  );
}
