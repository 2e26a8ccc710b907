// Answers to what a run waits for. Each rejects with a problem to show.
import type { Decision } from '@protocol/events/approval';
import type { RunSummary } from '@protocol/events/events';
import { api } from '../../bridge/api';
import { resumeRun } from '../../state/chat';

/** Whoever answers wants the run to go on, also if it was paused or interrupted. */
async function goOn({ run_id, status }: RunSummary): Promise<void> {
  if (status !== 'running') await resumeRun(run_id);
}

export async function decide(
  run: RunSummary,
  approval_id: string,
  decision: Decision,
  supplied?: string,
): Promise<void> {
  await api.call('approval.respond', { approval_id, decision, supplied });
  await goOn(run);
}

export async function answerQuestion(run: RunSummary, request_id: string, text: string): Promise<void> {
  await api.call('run.answer', { run_id: run.run_id, request_id, text });
  await goOn(run);
}
