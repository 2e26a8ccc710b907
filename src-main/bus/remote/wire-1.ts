// Version 1 of the wire differs from the present one only in the shape of model steps.
import { isRecord } from '../../domain/record';
import { earlierInput, earlierOutcome, upgradeStep } from '../../domain/run/earlier-steps';
import type { RemoteFrame } from '../../protocol/frames/wire';

export function fromWire1(frame: unknown): unknown {
  const isStep = isRecord(frame) && (frame.name === 'begin_step' || frame.name === 'finish_step');
  return isStep ? { ...frame, input: upgradeStep(frame.input) } : frame;
}

export function toWire1(sent: unknown): unknown {
  const frame = sent as RemoteFrame;
  if (frame.type !== 'task') return frame;
  const steps = frame.brief.steps.map((step) => ({
    ...step,
    input: earlierInput(step.input),
    outcome: earlierOutcome(step.outcome),
  }));
  return { ...frame, brief: { ...frame.brief, steps } };
}
