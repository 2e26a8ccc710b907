// What follows from how a task arose. The rules, the chat's history and both folds of a run go by this table.
import type { Via } from '../../protocol/events/events';
import type { EdgeKind } from '../../protocol/team/team';

interface ViaFacts {
  /** The kind of edge that its request goes along. */
  edge?: EdgeKind;
  /** What its result does to that of the task that it came from. The user's request has none, and `answers`. */
  result: 'answers' | 'takes_over' | 'revises' | 'continues' | 'judges' | 'informs';
  /** Whether its agent does its own work in it, and gives no verdict, vote or fact. */
  isWork: boolean;
  /** Stands before its agent's name in a warning that it failed. Null where the failure is told in another way. */
  failedAs: string | null;
  /** For its request in the timeline. By default, that of its performative. */
  verb?: string;
  /** For the record of a run's work. By default, the request is quoted. */
  recorded?(from: string, to: string): string;
}

export const VIAS: Record<Via, ViaFacts> = {
  user: { result: 'answers', isWork: true, failedAs: null },
  delegate: { edge: 'delegate', result: 'informs', isWork: true, failedAs: '' },
  handoff: {
    edge: 'handoff',
    result: 'takes_over',
    isWork: true,
    failedAs: null,
    verb: 'handed over to',
    recorded: (from, to) => `${from} handed the task to ${to}.`,
  },
  next: {
    edge: 'next',
    result: 'continues',
    isWork: true,
    failedAs: 'The stage ',
    verb: 'passed on to',
    recorded: (from, to) => `${to} worked on the result of ${from}.`,
  },
  review: {
    edge: 'review',
    result: 'judges',
    isWork: false,
    failedAs: null,
    verb: 'sent for review to',
    recorded: (from, to) => `${to} reviewed the result of ${from}.`,
  },
  revise: {
    edge: 'review',
    result: 'revises',
    isWork: true,
    failedAs: null,
    verb: 'sent back to',
    recorded: (_, to) => `${to} revised its result.`,
  },
  backup: {
    edge: 'backup',
    result: 'takes_over',
    isWork: true,
    failedAs: null,
    verb: 'fell back on',
    recorded: (from, to) => `${to} took over from ${from}.`,
  },
  helper: { result: 'informs', isWork: false, failedAs: '' },
  vote: { edge: 'delegate', result: 'informs', isWork: false, failedAs: 'The voter ' },
  broadcast: { result: 'informs', isWork: false, failedAs: null },
  question: { result: 'informs', isWork: false, failedAs: null },
};

/** Of a task, or of a message's event. */
const resultIsOneOf =
  (...results: ViaFacts['result'][]) =>
  ({ via }: { via: Via }): boolean =>
    results.includes(VIAS[via].result);

/** Whether another agent answers in the place of the one that had the task. */
export const takesOver = resultIsOneOf('takes_over');

/** Whether it answers the very request that the task it came from had. */
export const answersInPlace = resultIsOneOf('answers', 'takes_over', 'revises');

/** Whether its result becomes that of the task that it came from. */
export const givesResult = resultIsOneOf('answers', 'takes_over', 'revises', 'continues');
