import { z } from 'zod';
import { inputWithoutNotes } from '../../../domain/features/memory/prompt';
import { isRecord } from '../../../domain/record';
import { upgradeStep } from '../../../domain/run/earlier-steps';
import type { RunState } from '../../../domain/run/run-state';
import { outerStepOf } from '../../../domain/run/step-ids';
import { mergeModel } from '../../../domain/team/model-layers';
import { READ_COMMAND, STOP_COMMAND } from '../../../protocol/events/background';
import type { RunEvent } from '../../../protocol/events/events';
import { MEMORY_TOOLS } from '../../../protocol/events/memory';
import { StepInput, StepOutcome } from '../../../protocol/events/step';
import { MERGE } from '../../../protocol/frames/own-copy';
import { ModelSettings } from '../../../protocol/team/team';

export const RECORDING_VERSION = 2;

const RecordedStep = z.object({
  agent: z.string(),
  task: z.string(),
  step: z.string(),
  input: StepInput,
  /** Absent for a skill that works with the team. It runs again, so that what it asks is asked again. */
  outcome: StepOutcome.optional(),
});
export type RecordedStep = z.infer<typeof RecordedStep>;

/** The settings that shape a prompt. */
export const PromptSettings = ModelSettings.pick({
  tool_mode: true,
  context_tokens: true,
  max_reply_tokens: true,
}).strip();

/** What a run got from outside: its models' replies and its skills' results. */
export const Recording = z.object({
  version: z.literal(RECORDING_VERSION),
  /** Every other id derives from the first request's, so a run that begins with it has the same tasks and steps. */
  request_id: z.string().min(1),
  /** Of the app's default model, so that the run can be played on a machine with another. */
  defaults: PromptSettings,
  steps: z.array(RecordedStep),
});
export type Recording = z.infer<typeof Recording>;

/** Brings a parsed file of an earlier version to this one. */
export function upgradeRecording(file: unknown): unknown {
  if (!isRecord(file) || file.version !== 1 || !Array.isArray(file.steps)) return file;
  return { ...file, version: 2, steps: file.steps.map(upgradeStep) };
}

/** Collaboration tools are the team's own doing, and are never played. A search depends on who is online. */
export const comesFromOutside = (input: StepInput): boolean =>
  input.kind === 'model' ||
  input.skill === true ||
  ['search_for_agents', MERGE, READ_COMMAND, STOP_COMMAND, ...MEMORY_TOOLS].includes(input.name);

export function recordingOf(state: RunState, events: RunEvent[]): Recording {
  // An outside coding agent's prompt is played as a whole, without the steps inside it.
  const isOutside = (task: string): boolean => !!state.agents.get(state.tasks.get(task)?.agentId ?? '')?.acp;
  const teamwork = new Set(
    events.flatMap((event) => {
      if (event.type === 'message' || event.type === 'note_written')
        return [`${event.task_id} ${event.step_id}`];
      // A skill's own model call has an id below the skill's.
      return event.type === 'step_started' && outerStepOf(event.step_id) && !isOutside(event.task_id)
        ? [`${event.task_id} ${outerStepOf(event.step_id)}`]
        : [];
    }),
  );
  const steps = [...state.tasks.values()].flatMap(({ id: task, agentId: agent, steps: own }) =>
    [...own.values()].flatMap(({ id: step, input, outcome }): RecordedStep[] => {
      if (!input || !comesFromOutside(input) || (outerStepOf(step) && isOutside(task))) return [];
      const played = teamwork.has(`${task} ${step}`) ? undefined : outcome;
      return [
        {
          agent,
          task,
          step,
          input: { ...inputWithoutNotes(input), server: undefined } as StepInput,
          outcome: played,
        },
      ];
    }),
  );
  const { default_model, team } = state.start;
  return {
    version: RECORDING_VERSION,
    request_id: state.root?.id ?? '',
    defaults: PromptSettings.parse(mergeModel(default_model, { provider: team.model?.provider })),
    steps,
  };
}
