// What an outside coding agent does during one prompt, recorded as steps inside the prompt's own.
import type {
  Plan,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
} from '@agentclientprotocol/sdk';
import { ProblemError, problem } from '../../domain/problem';
import { innerStepId } from '../../domain/run/step-ids';
import type { Preview } from '../../protocol/events/approval';
import { PLAN_MAX } from '../../protocol/events/plan';
import type { StepOutcome, ToolInput } from '../../protocol/events/step';
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import { ACP_MAX } from '../../protocol/team/acp';
import type { TaskConnection } from '../task-connection';
import type { Listener } from './program';
import { type ToolCall, isEdit, outcomeOf, pathsOf, stepInputOf } from './tool-calls';

/** Text is streamed at once, and becomes a step at the first pause this long. */
const PAUSE_MS = 1000;
const DONE: StepOutcome = { kind: 'result', result: null };

interface Call {
  told: ToolCall;
  /** Set once its step has begun. */
  stepId?: string;
  state?: 'asking' | 'allowed' | 'over';
}

export interface Supervisor {
  /** Gives the outcome of a call that may not run. `isAlone` says that the program has nothing else under way. */
  decide(stepId: string, call: ToolCall, isAlone: () => boolean): Promise<StepOutcome | undefined>;
  /** The program has shown that it is at work. */
  stirred(): void;
  /** The prompt cannot go on. */
  abort(cause: unknown): void;
}

/** Asks until there is an answer. Gives the outcome of a call that may not run. */
export async function authorize(
  connection: TaskConnection,
  asked: { step_id: string; effect: 'read' | 'idempotent' | 'write'; preview?: Preview },
): Promise<StepOutcome | undefined> {
  for (;;) {
    const verdict = await connection.call('authorize', asked);
    if (verdict.run) return undefined;
    if (verdict.outcome) return verdict.outcome;
  }
}

export class Activity implements Listener {
  /** The files that it says it has edited, without having asked. */
  readonly editedUnasked = new Set<string>();
  private readonly calls = new Map<string, Call>();
  private readonly writing = new Set<Promise<unknown>>();
  private steps = 0;
  private chars = 0;
  private unsaved = { name: 'says', text: '' };
  private pause?: NodeJS.Timeout;
  private stream: ReturnType<TaskConnection['streamTo']>;
  /** The last thing that it said, and whether it has used a tool since. */
  private said = { text: '', isOver: false };
  private isClosed = false;

  constructor(
    private readonly connection: TaskConnection,
    private readonly promptId: string,
    private readonly root: string,
    private readonly supervisor: Supervisor,
  ) {
    this.stream = connection.streamTo(promptId);
  }

  get answer(): string {
    return this.said.text.trim();
  }

  get isAsking(): boolean {
    return [...this.calls.values()].some(({ state }) => state === 'asking');
  }

  update(update: SessionUpdate): void {
    if (this.isClosed) return;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk':
        if (update.content.type === 'text')
          this.addText(update.content.text, update.sessionUpdate === 'agent_thought_chunk');
        break;
      case 'tool_call':
      case 'tool_call_update':
        this.follow(this.noted(update));
        break;
      case 'plan':
        this.addPlan(update);
        break;
      default:
    }
    this.supervisor.stirred();
  }

  async permit({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const cancelled = { outcome: { outcome: 'cancelled' } } as const;
    if (this.isClosed) return cancelled;
    const known = this.noted(toolCall);
    // A step is asked about once, so a second question about a call is a step of its own.
    const call: Call = known.state ? { told: known.told } : known;
    if (call !== known) this.calls.set(`${toolCall.toolCallId} ${this.steps}`, call);
    call.state = 'asking';
    const isAlone = (): boolean =>
      [...this.calls.values()].every(
        (other) => other === known || !other.stepId || other.state === 'asking' || other.state === 'over',
      );
    try {
      const refused = await this.supervisor.decide(this.begin(call), call.told, isAlone);
      if (refused || call !== known) this.finish(call, refused ?? DONE);
      else if (call.state === 'asking') call.state = 'allowed';
      // "Allow always" is Muster's to remember, so that the user can revoke it.
      const [chosen] = (refused ? ['reject_once', 'reject_always'] : ['allow_once', 'allow_always']).flatMap(
        (wanted) => options.filter(({ kind }) => kind === wanted),
      );
      return chosen ? { outcome: { outcome: 'selected', optionId: chosen.optionId } } : cancelled;
    } catch (error) {
      if (call.state === 'asking') this.supervisor.abort(error);
      return cancelled;
    }
  }

  /** Ends the steps that are still open, and waits until all are stored. `cause` is what cut the prompt off. */
  async close(cause?: Problem): Promise<void> {
    this.saveText();
    this.isClosed = true;
    const cut = problem('cancelled', 'The prompt ended before this call did.');
    for (const call of this.calls.values()) {
      const hasRun = !cause && call.state !== 'asking';
      if (call.stepId || !cause)
        this.finish(call, hasRun ? outcomeOf(call.told, this.root) : { kind: 'error', problem: cut });
    }
    await Promise.all(this.writing);
  }

  /** A step that is over as soon as it has begun. */
  record(name: string, given: unknown, outcome = DONE): Promise<unknown> {
    const step_id = this.open({ kind: 'tool', name, arguments: given });
    return this.write(this.connection.call('finish_step', { step_id, outcome }));
  }

  private addText(text: string, isThought: boolean): void {
    const name = isThought ? 'thinks' : 'says';
    if (name !== this.unsaved.name) this.saveText();
    if (!isThought && this.said.isOver && text.trim()) {
      [this.said, this.chars] = [{ text: '', isOver: false }, 0];
      this.stream = this.connection.streamTo(this.promptId);
    }
    if ((this.chars += text.length) > MAX.resultChars)
      return this.overflow(`wrote more than ${MAX.resultChars} characters at a stretch`);
    if (!isThought) this.said.text += text;
    this.stream(isThought ? 'thinking' : 'text', text);
    this.unsaved = { name, text: this.unsaved.text + text };
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.saveText(), PAUSE_MS);
  }

  private saveText(): void {
    clearTimeout(this.pause);
    const { name, text } = this.unsaved;
    this.unsaved = { name, text: '' };
    if (text.trim()) void this.record(name, text.trim());
  }

  private addPlan({ entries }: Plan): void {
    this.saveText();
    this.count();
    const steps = entries
      .map(({ content, status }) => ({ text: content.trim().slice(0, PLAN_MAX.chars), status }))
      .filter(({ text }) => text !== '')
      .slice(0, PLAN_MAX.steps);
    void this.write(this.connection.call('set_plan', { step_id: this.promptId, steps }));
  }

  private noted(update: ToolCall): Call {
    let call = this.calls.get(update.toolCallId);
    if (!call) {
      this.saveText();
      this.said.isOver = true;
      this.chars = 0;
      this.calls.set(update.toolCallId, (call = { told: update }));
      if (this.calls.size > ACP_MAX.steps)
        this.overflow(`made more than ${ACP_MAX.steps} calls for one prompt`);
    }
    const changed = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    call.told = { ...call.told, ...Object.fromEntries(changed) };
    return call;
  }

  /** A call is announced before its input is known, so its step begins only when it runs or asks. */
  private follow(call: Call): void {
    const { status } = call.told;
    if (status === 'in_progress') this.begin(call);
    if (status === 'completed' || status === 'failed') this.finish(call, outcomeOf(call.told, this.root));
  }

  private begin(call: Call): string {
    return (call.stepId ??= this.open(stepInputOf(call.told, this.root)));
  }

  private finish(call: Call, outcome: StepOutcome): void {
    if (call.state === 'over') return;
    if (!call.state && isEdit(call.told))
      for (const path of pathsOf(call.told, this.root)) this.editedUnasked.add(path);
    call.state = 'over';
    void this.write(this.connection.call('finish_step', { step_id: this.begin(call), outcome }));
    call.told = { ...call.told, content: undefined, rawOutput: undefined };
  }

  /** The engine takes calls in order, so the step can be used at once. */
  private open(input: ToolInput): string {
    const step_id = innerStepId(this.promptId, String(this.count()));
    void this.write(this.connection.call('begin_step', { step_id, input }));
    return step_id;
  }

  private count(): number {
    if (this.steps === ACP_MAX.steps) this.overflow(`took more than ${ACP_MAX.steps} steps for one prompt`);
    return this.steps++;
  }

  private write(call: Promise<unknown>): Promise<unknown> {
    const written = call.catch((error: unknown) => this.supervisor.abort(error));
    this.writing.add(written);
    return written.finally(() => this.writing.delete(written));
  }

  private overflow(what: string): void {
    this.isClosed = true;
    this.supervisor.abort(new ProblemError(problem('too_large', `The program ${what}, and was stopped.`)));
  }
}
