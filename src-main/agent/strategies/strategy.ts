import type { StepOutcome } from '../../protocol/events/step';
import type { Part } from '../../protocol/team/model';
import type { Frame } from '../context/window';
import type { Conversation } from '../conversation';
import type { Assignment } from '../prompts/assignment';
import type { TaskConnection } from '../task-connection';
import type { Round, Toolbox } from '../tools/toolbox';
import type { Verifier } from '../verifier';

/** All that the work on one task goes through. */
export interface TaskParts {
  connection: TaskConnection;
  assignment: Assignment;
  conversation: Conversation;
  toolbox: Toolbox;
  verifier?: Verifier;
}

export interface Answer {
  text: string;
  /** It stopped at the token limit. */
  cutShort?: boolean;
  /** It holds code that failed when it was run. */
  codeFails?: boolean;
  /** How it told of something that the task's steps rule out. */
  contradiction?: string;
  /** The task's model had no word in it. */
  byMuster?: boolean;
}

/** Calls to make, or the wish to end. The answer is asked for only once nothing stands against ending. */
export type Turn = (Round & { said?: Part[] }) | { answer(): Promise<Answer> };

/** A way to have a model choose its calls and write its answer. */
export interface Strategy {
  /** `reopened` says that the last turn's answer was held back, because the user has added something. */
  next(reopened: boolean): Promise<Turn>;
  /** A call's outcome, as this strategy's model reads it best. */
  resultText(outcome: StepOutcome): string;
  /** The frame for a question that offers no tools. */
  frame(aside?: string): Frame;
}
