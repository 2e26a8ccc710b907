// A task of an outside coding agent. Each prompt is a step that is sent once: after a restart, the next takes it up.
//
// What the program says and does is recorded as steps inside that one, and a permission request is its `authorize`.
// When the chat asks first, what it changed unasked is put back and asked for. A copy would keep that from the folder
// altogether, but would lose the session and what it installs.
//
// A run's last event passes the session to later turns. So a running program is only a cache, which is used if it has
// seen the session's last prompt and was started under the same restrictions.
import { replyTo } from '../../bus/ids';
import { lastSessionIn } from '../../domain/features/acp-sessions';
import { asText, refusal } from '../../domain/messages';
import { ProblemError, fail, problem } from '../../domain/problem';
import { outerStepOf } from '../../domain/run/step-ids';
import { PROJECT_TESTS } from '../../domain/run/verify';
import { nameOf } from '../../domain/team/agents';
import { clipped } from '../../domain/words/figures';
import type { Step, StepOutcome } from '../../protocol/events/step';
import type { AcpBrief } from '../../protocol/frames/agent';
import type { Body } from '../../protocol/hiacp';
import { ACP_PROMPT, type AcpSession } from '../../protocol/team/acp';
import { boundsOf } from '../../workspace/bounds';
import { ChangeWatch } from '../../workspace/versions/watch';
import { Merger } from '../own-copy/merger';
import { setupInCopy } from '../own-copy/place';
import { type Assignment, assignmentOf, choiceIn } from '../prompts/assignment';
import { describeOutput } from '../prompts/system';
import type { AgentSkills } from '../skills';
import type { TaskConnection } from '../task-connection';
import { Progress } from '../tools/progress';
import { fieldsOf } from '../tools/results';
import { Verifier } from '../verifier';
import { authorize } from './activity';
import { describeInbox, describeSteps, describeTurns, paragraphs } from './briefing';
import { askAboutHeld } from './held-step';
import { Programs } from './programs';
import { KEEP_TESTS, type PromptResult, authorOf, sendPrompt } from './prompt';
import { type KeptTests, restoreTests, testsOfOthers } from './test-guard';

const CUT_SHORT: Record<string, string> = {
  max_tokens: 'The reply stopped at the token limit, so its end is missing.',
  max_turn_requests: 'It stopped at its own limit of model calls, so the work may not be done.',
};

/** Serves the tasks of one agent's process. */
export class CodingAgent {
  private readonly programs = new Programs();

  constructor(private readonly skills: AgentSkills) {}

  serve(connection: TaskConnection, acp: AcpBrief): Promise<void> {
    return new CodingTask(connection, acp, this.programs, this.skills).run();
  }

  close(): Promise<void> {
    return this.programs.close();
  }
}

function afterInterruption({ asked = [] }: PromptResult): string {
  return paragraphs(
    'You were interrupted. Look at how the files stand, do nothing twice, and go on with the task.',
    ...asked.map(
      ({ title, body, allowed }) =>
        `You had asked for this, and it was not done: ${title}\n${clipped(body, 1000)}\n${allowed ? 'The user allows it.' : 'The user does not allow it.'}`,
    ),
  );
}

class CodingTask {
  private readonly name: string;
  private readonly assignment: Assignment;
  private readonly verifier?: Verifier;
  private readonly merger: Merger;
  /** How many of its prompts have changed a file. */
  private changes = 0;
  private session?: AcpSession;
  /** It has been given the task in that session. */
  private knowsTask = false;
  private prompts = 0;
  private inboxRead = 0;

  constructor(
    private readonly connection: TaskConnection,
    private readonly acp: AcpBrief,
    private readonly programs: Programs,
    skills: AgentSkills,
  ) {
    const { request, brief } = connection;
    this.name = nameOf(brief.agent);
    this.assignment = assignmentOf(request);
    this.merger = new Merger(connection);
    this.session = lastSessionIn(brief.steps) ?? acp.session;
    if (request.performative === 'DELEGATE_TASK' && !this.assignment.options && !brief.read_only)
      this.verifier = Verifier.of(connection, skills, new Progress(request, brief));
  }

  async run(): Promise<void> {
    const { connection, assignment } = this;
    const reply = (body: Body, inbox_read?: number): Promise<'sent' | 'unread'> =>
      connection.call('reply', {
        message: replyTo(connection.request, 'final', body, Date.now()),
        inbox_read,
      });
    const refuse = async (why: string): Promise<void> => void (await reply(refusal(problem('refused', why))));
    if (connection.request.performative === 'REQUEST')
      return refuse(`${this.name} takes tasks, and has no skills to run by name.`);
    for (let message: string | undefined = assignment.task; ;) {
      const result = await this.prompt(message);
      if (result.stop_reason === 'refusal')
        return refuse(`${this.name} refused the task. ${result.answer}`.trim());
      message = await this.objection(result);
      if (message !== undefined) continue;
      const body = await this.bodyFor(result);
      // A later recorded prompt means that this answer was held back before the restart, too.
      if (!connection.recorded(`p${this.prompts}`) && (await reply(body, this.inboxRead)) === 'sent') return;
      message = 'Take this in, and give your whole answer again.';
    }
  }

  private async objection({ restored }: PromptResult): Promise<string | undefined> {
    const { connection, prompts } = this;
    // The project's tests are run only after a change.
    const changes = connection.brief.agent.verify?.trim() === PROJECT_TESTS ? this.changes : prompts;
    const isPast = connection.recorded(`p${prompts}`) !== undefined;
    const failure = await this.merger.objection(prompts, isPast, this.verifier, changes);
    const taken =
      restored && `Your changes to ${restored.join(', ')} were taken back. Change the code instead.`;
    return failure && paragraphs(taken, failure);
  }

  private async bodyFor({ answer, stop_reason }: PromptResult): Promise<Body> {
    const { options, toReply } = this.assignment;
    const choice =
      options &&
      (choiceIn(answer, options) ??
        choiceIn((await this.prompt(`Answer with only one of: ${options.join(' | ')}`)).answer, options) ??
        fail('task_failed', `${this.name} chose none of: ${options.join(', ')}.`));
    const body = toReply(answer || `${this.name} ended without a reply.`, choice);
    const faults = Object.entries({
      reply_cut: CUT_SHORT[stop_reason],
      verify_failed: this.verifier?.unmended,
    });
    for (const [code, message] of faults) if (message) await this.connection.warn(code, message);
    const note = faults.flatMap(([, message]) => message ?? []).join(' ');
    return note ? { ...body, content: { ...body.content, note } } : body;
  }

  /** Goes on until the program has ended a turn. */
  private async prompt(message: string, allowed: string[] = []): Promise<PromptResult> {
    const { connection } = this;
    const { inbox, agent } = connection.brief;
    const stepId = `p${this.prompts++}`;
    const recorded = connection.recorded(stepId);
    const before = recorded?.input?.kind === 'tool' ? Object(recorded.input.arguments).inbox_read : undefined;
    const inbox_read: number = before ?? inbox.length;
    const prompt = paragraphs(message, describeInbox(inbox.slice(this.inboxRead, inbox_read)));
    this.inboxRead = inbox_read;
    const given = { prompt, inbox_read, ...(this.prompts === 1 && { instructions: agent.instructions }) };
    const outcome = await connection.step(
      stepId,
      { kind: 'tool', name: ACP_PROMPT, arguments: given, skill: true },
      () => (recorded?.attempts ? this.recover(recorded) : this.send(stepId, prompt, allowed)),
    );
    if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
    const result = { answer: '', stop_reason: '', ...fieldsOf(outcome) } as PromptResult;
    if (result.changed !== 0) this.changes += 1;
    if (result.stop_reason === 'cancelled')
      fail('task_failed', `${this.name} stopped before it was done. ${result.answer}`.trim());
    const notKept = result.held && (await askAboutHeld(connection, `${stepId}.held`, result.held));
    if (notKept) return this.prompt(notKept);
    if (result.stop_reason !== 'interrupted') return result;
    const bodies = (result.asked ?? []).flatMap((one) => (one.allowed ? one.body : []));
    return this.prompt(paragraphs(this.prompts > 1 && message, afterInterruption(result)), bodies);
  }

  private async send(stepId: string, prompt: string, allowed: string[]): Promise<StepOutcome> {
    const { connection } = this;
    const { read_only, skills } = connection.brief;
    if (this.acp.has_cost_limit)
      await connection.warn('no_price', 'What its program spends does not count against max_cost.');
    const inCopy = await setupInCopy(connection, stepId, !read_only);
    const refused = await authorize(connection, { step_id: stepId, effect: read_only ? 'read' : 'write' });
    return (
      refused ??
      sendPrompt(connection, this.acp, this.programs, {
        stepId,
        setup: inCopy ?? skills.setup,
        isInOwnCopy: inCopy !== undefined,
        session: this.session,
        allowed,
        text: (continued) =>
          continued && this.knowsTask ? prompt : this.briefing(prompt, continued, inCopy !== undefined),
        opened: (session) => ([this.session, this.knowsTask] = [session, true]),
      })
    );
  }

  /** The prompt, with all that the session does not know of the task. */
  private briefing(prompt: string, continued: AcpSession | undefined, isInOwnCopy: boolean): string {
    const { brief } = this.connection;
    const tests = testsOfOthers(brief);
    const isFirst = this.prompts === 1;
    return paragraphs(
      brief.agent.instructions?.trim(),
      describeTurns(continued ? this.acp.missed : brief.history),
      ...(continued ? this.acp.undone.filter((note) => !continued.undone.includes(note)) : []),
      brief.read_only && 'This chat is read only: no file can be changed. Say what you would change.',
      tests.length > 0 &&
        `A teammate wrote ${tests.join(', ')}. Change neither those tests nor how they are run.`,
      isInOwnCopy &&
        'Others work on this project too, so your working folder is a copy of it. Change files only there, and do not commit.',
      brief.agent.output && describeOutput(brief.agent.output),
      this.assignment.material,
      !isFirst && this.assignment.task,
      !isFirst && !continued && describeSteps(brief.steps),
      prompt,
    );
  }

  /**
   * For a prompt that was under way when this agent's process ended. A program that only waited for approvals goes on
   * once those are answered. Of any other, nobody knows how far it got, so the user decides.
   */
  private async recover({ id: step_id, effect }: Step): Promise<StepOutcome> {
    const { connection } = this;
    const inner = connection.brief.steps.filter(({ id }) => outerStepOf(id) === step_id);
    await this.restoreTests(step_id, inner);
    const open = inner.filter(({ outcome }) => !outcome);
    const asking = open.filter(({ approval, attempts }) => approval && attempts === 0);
    const asked: PromptResult['asked'] = [];
    const cut: StepOutcome = {
      kind: 'error',
      problem: problem('cancelled', 'The program ended before this call did.'),
    };
    for (const { id } of open.filter((step) => !asking.includes(step)))
      await connection.call('finish_step', { step_id: id, outcome: cut });
    for (const { id, approval } of asking) {
      const { preview } = approval!;
      const refused = await authorize(connection, { step_id: id, effect: 'read', preview });
      asked.push({ title: preview.title, body: preview.body, allowed: !refused });
      const outcome = refused ?? { kind: 'result', result: 'It is told to make this call again.' };
      await connection.call('finish_step', { step_id: id, outcome });
    }
    if (effect === 'read')
      await connection.warn(
        'acp_failed',
        'It was interrupted, and is asked again, as it could change nothing.',
      );
    else if (asking.length === 0 || asking.length < open.length) {
      const decided = await authorize(connection, { step_id, effect: 'write' });
      if (decided?.kind === 'result') return { kind: 'result', result: { answer: asText(decided.result) } };
      if (decided) return decided;
    }
    return { kind: 'result', result: { stop_reason: 'interrupted', asked } };
  }

  private async restoreTests(stepId: string, inner: Step[]): Promise<void> {
    const { connection } = this;
    const { outcome } = inner.find(({ input }) => input?.kind === 'tool' && input.name === KEEP_TESTS) ?? {};
    if (!outcome) return;
    const bounds = await boundsOf(
      (await setupInCopy(connection, stepId, false)) ?? connection.brief.skills.setup,
    );
    const author = authorOf(connection, stepId);
    await ChangeWatch.over(bounds, author, 'skill', connection.signal, ({ before }) =>
      restoreTests(bounds, author, testsOfOthers(connection.brief), fieldsOf(outcome) as KeptTests, before),
    );
  }
}
