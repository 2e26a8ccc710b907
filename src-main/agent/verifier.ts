import { asText, parametersOf } from '../domain/messages';
import { fail } from '../domain/problem';
import { PROJECT_TESTS, verifyCall } from '../domain/run/verify';
import { clipped, counted } from '../domain/words/figures';
import type { StepOutcome } from '../protocol/events/step';
import type { ToolCall } from '../protocol/team/model';
import type { AgentSkills } from './skills';
import type { TaskConnection } from './task-connection';
import type { Progress } from './tools/progress';
import { foundNoTests, unlessNoTests, untestedUpTo } from './tools/project-tests';
import { fieldsOf } from './tools/results';
import { callUnasked } from './tools/unasked-call';

/** How often a failure goes back to the agent. */
const MOST_SENT_BACK = 5;
/** Test runners put the cause at the end. */
const OUTPUT_CHARS = 2000;
const STILL_FAILING = 'The tests fail: ';

interface Verdict {
  /** How many changes the task had made when the command ran. */
  changes: number;
  /** What the command said, if it failed. */
  failure?: string;
}

function failureIn(outcome: StepOutcome): string | undefined {
  if (outcome.kind === 'error') return outcome.problem.message;
  const { exit_code, timed_out, output } = fieldsOf(outcome);
  if (exit_code === 0) return undefined;
  // Rules of dashes and the like take many tokens, and say nothing.
  const text = asText(output)
    .replace(/([-=_*])\1{9,}/g, '$1$1$1')
    .trim();
  const end = text.length > OUTPUT_CHARS ? `…${text.slice(-OUTPUT_CHARS)}` : text;
  return `${end}\n(${timed_out ? 'It ran out of time' : `Exit code ${asText(exit_code)}`}.)`.trim();
}

/** Holds an agent to its `verify` command. Each run of it is a step, and is approved as any command is. */
export class Verifier {
  /** How often the work was sent back. */
  failures = 0;
  /** The project has no tests. */
  foundNoTests = false;
  /** Set where the agent has seen the project's tests fail, and left them so. They may have failed before it began. */
  unmended?: string;
  private verdict?: Verdict;
  /** The steps that have brought others' changes into the task's own copy. */
  private readonly merges = new Set<string>();
  private isOutdated: boolean;

  private constructor(
    private readonly connection: TaskConnection,
    private readonly runner: AgentSkills,
    private readonly call: ToolCall,
    private readonly progress: Progress,
  ) {
    // A revision takes the place of the earlier result and of its warning, even if it changes nothing.
    const { request } = connection;
    this.isOutdated =
      request.content.task_name === 'revise' && asText(parametersOf(request).context).includes(STILL_FAILING);
  }

  static of(connection: TaskConnection, runner: AgentSkills, progress: Progress): Verifier | undefined {
    const call = verifyCall(connection.brief.agent.verify);
    return call && new Verifier(connection, runner, call, progress);
  }

  get isFailing(): boolean {
    return this.verdict?.failure !== undefined;
  }

  /** Others' changes have come in by this step, so no earlier run counts. */
  outdate(stepId: string): void {
    if (this.merges.has(stepId)) return;
    this.merges.add(stepId);
    [this.verdict, this.isOutdated] = [undefined, true];
  }

  /**
   * What to tell the agent, or undefined if its work passes. The command is not run again while nothing has changed.
   * Fails the task once the work has been sent back `mostSentBack` times.
   */
  async objection(allChanges: number, mostSentBack = MOST_SENT_BACK): Promise<string | undefined> {
    // An agent with no model has made no calls to go by.
    const byFiles = this.isOfProject && mostSentBack > 0;
    const changes = byFiles && !this.connection.brief.acp ? untestedUpTo(this.progress.calls) : allChanges;
    const stood = this.verdict?.changes === changes ? this.verdict.failure : undefined;
    this.unmended = byFiles && stood ? `${STILL_FAILING}${clipped(stood.slice(-300), 300)}` : undefined;
    if (byFiles && !this.isOutdated && (changes === 0 || stood)) {
      this.verdict = { changes, failure: stood };
      return undefined;
    }
    this.isOutdated = false;
    const stepId = this.merges.size > 0 ? `v${changes}.${this.merges.size}` : `v${changes}`;
    if (this.verdict?.changes !== changes) this.verdict = { changes, failure: await this.run(stepId) };
    const { failure } = this.verdict;
    if (failure === undefined) return undefined;
    const otherwise = this.isOfProject
      ? ' If it has nothing to do with your task, change nothing, and say so.'
      : '';
    if (this.failures++ < mostSentBack)
      return `The work is not done: ${this.name} failed.\n${failure}\nFind the cause, and mend it.${otherwise}`;
    return this.giveUp(
      `still fails after ${counted(this.failures, 'attempt')}: ${clipped(failure.slice(-300), 300)}`,
    );
  }

  private get isOfProject(): boolean {
    return this.connection.brief.agent.verify?.trim() === PROJECT_TESTS;
  }

  private get name(): string {
    return this.call.name === 'run_command' ? `\`${this.connection.brief.agent.verify}\`` : 'the test run';
  }

  private async run(stepId: string): Promise<string | undefined> {
    const { connection, runner, call } = this;
    const recover = this.isOfProject ? unlessNoTests : undefined;
    const outcome = await callUnasked(connection, runner, stepId, call, recover);
    this.progress.noteFiles(outcome);
    if (outcome.kind === 'error' && outcome.problem.code === 'denied')
      await this.giveUp('was not allowed to run.');
    this.foundNoTests = foundNoTests(outcome);
    return this.foundNoTests ? undefined : failureIn(outcome);
  }

  private async giveUp(why: string): Promise<never> {
    const message = `The work is not verified, because ${this.name} ${why}`;
    await this.connection.warn('verify_failed', message);
    return fail('verify_failed', message, { hint: 'The files that were written are in the workspace.' });
  }
}
