import { structuredPatch } from 'diff';
import { describeParts } from '../../../domain/parts';
import { problem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { withoutSituation } from '../../../domain/run/situation';
import type { Task } from '../../../domain/run/task';
import { capabilitiesFrom } from '../../../models/capabilities';
import { resolveModel } from '../../../models/settings';
import { MEMORY_TOOLS } from '../../../protocol/events/memory';
import type { StepInput, StepOutcome } from '../../../protocol/events/step';
import type { Drift } from '../../../protocol/team/checks';
import type { ResolvedModel } from '../../../protocol/team/model';
import { BUILT_IN_NAMES } from '../../../protocol/team/skill';
import type { FoundSecrets } from '../../../team-files/secrets/found-secrets';
import type { Recorded } from '../../runs/run';
import { PromptSettings, type RecordedStep, type Recording, comesFromOutside } from './recording';

const DIFF_LINES = 40;
const DIFF_LINE_CHARS = 600;
const MAX_EDITS = 2000;
/** For an agent of whose model the recording has no record. Its prompts fitted, so it must need no compaction. */
const UNRECORDED = {
  small: false,
  schemas: true,
  vision: false,
  thinks: false,
  hosted: false,
  contextTokens: Number.MAX_SAFE_INTEGER,
};

/** All that a step asks, as text. A model call holds only what its task's earlier calls did not. */
function askedIn(input: StepInput): string {
  if (input.kind === 'tool') return `${input.name} ${JSON.stringify(input.arguments, null, 1)}\n`;
  const messages = input.added.map(({ role, parts }) => `[${role}]\n${describeParts(parts)}`);
  // Which of the memory's tools are offered depends on the machine.
  const offered = (input.tools ?? []).filter(({ name }) => !MEMORY_TOOLS.includes(name));
  // How a built-in skill is described changes with Muster, and not with the team.
  const tools = offered.map(({ name, description, parameters }) =>
    BUILT_IN_NAMES.includes(name)
      ? `[tool] ${name}`
      : `[tool] ${name}: ${description} ${JSON.stringify(parameters)}`,
  );
  const format = input.format ? [`[format] ${JSON.stringify(input.format)}`] : [];
  return `${[...messages, ...tools, ...format].join('\n')}\n`;
}

function diffOf(before: string, after: string): string | undefined {
  const patch = structuredPatch('', '', before, after, '', '', { context: 1, maxEditLength: MAX_EDITS });
  const lines = patch?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  const shown = lines
    .slice(0, DIFF_LINES)
    .map((line) => (line.length > DIFF_LINE_CHARS ? `${line.slice(0, DIFF_LINE_CHARS)}…` : line));
  return [...shown, ...(lines.length > DIFF_LINES ? ['…'] : [])].join('\n') || undefined;
}

/** Answers a run's model and skill calls from a recording, and notes each place where the run differs from it. */
export class Playback implements Recorded {
  readonly requestId: string;
  readonly agentIds: string[];
  private readonly steps: Map<string, RecordedStep>;
  private readonly unplayed: Set<RecordedStep>;
  private readonly noted = new Map<string, Drift>();

  constructor(
    private readonly recording: Recording,
    /** Takes secrets out, as they were taken out of the recording. */
    private readonly secrets: FoundSecrets,
  ) {
    this.requestId = recording.request_id;
    this.agentIds = recording.steps.map(({ agent }) => agent);
    this.steps = new Map(recording.steps.map((step) => [`${step.task} ${step.step}`, step]));
    this.unplayed = new Set(
      recording.steps.filter(({ outcome }) => outcome?.kind === 'reply' || outcome?.kind === 'result'),
    );
  }

  /** A model with no server and no key, which is prompted as the recorded one was. */
  modelFor({ start, agents }: RunState, agentId: string): ResolvedModel {
    const all = this.recording.steps.flatMap(({ agent, input }) =>
      input.kind === 'model' ? [{ agent, input }] : [],
    );
    const own = all.filter(({ agent }) => agent === agentId);
    // A routine may do without a model call, and is followed only if the model is small.
    const isOfProject = agents.get(agentId)?.abilities?.includes('project');
    const calls = (own.length === 0 && isOfProject ? all : own).map(({ input }) => input);
    const settings = { ...this.recording.defaults, ...start.team.model, ...agents.get(agentId)?.model };
    const name = calls[0]?.model ?? 'none';
    const model = resolveModel({ ...PromptSettings.parse(settings), name, base_url: '' });
    const recorded = calls.find(({ capabilities }) => capabilities)?.capabilities;
    const traits = recorded ?? { ...UNRECORDED, name, tools: calls.some(({ mode }) => mode === 'native') };
    const capabilities = capabilitiesFrom(model, {
      ...traits,
      mostContextTokens: recorded?.contextTokens,
      mostReplyTokens: recorded?.replyTokens,
    });
    return { ...model, recorded: { ...capabilities, thinking: recorded?.thinking ?? capabilities.thinking } };
  }

  has(task: Task, stepId: string): boolean {
    return this.steps.has(`${task.id} ${stepId}`);
  }

  /** Undefined for a step that is to be done for real. One that was never recorded fails, and has no effect. */
  outcomeOf(state: RunState, task: Task, stepId: string, input: StepInput): StepOutcome | undefined {
    if (!comesFromOutside(input)) return undefined;
    const who = state.nameOf(task.agentId);
    const recorded = this.steps.get(`${task.id} ${stepId}`);
    const what = (one: StepInput): string => (one.kind === 'model' ? 'its model' : one.name);
    if (!recorded || what(recorded.input) !== what(input)) {
      const message = `${who} made a call to ${what(input)} that is not in the recording.`;
      this.note({ message });
      return { kind: 'error', problem: problem('not_found', message) };
    }
    this.unplayed.delete(recorded);
    const asked = (one: StepInput): string => withoutSituation(askedIn(this.secrets.hide(one)));
    const [before, now] = [asked(recorded.input), asked(input)];
    if (before !== now) {
      const part = input.kind === 'model' ? 'prompt' : `call to ${input.name}`;
      this.note({ message: `${who}'s ${part} has changed.`, diff: diffOf(before, now) });
    }
    return recorded.outcome;
  }

  /** For a run that has ended. */
  drifts(state: RunState): Drift[] {
    const idle = new Set(state.finished?.error ? [] : [...this.unplayed].map(({ agent }) => agent));
    const left = [...idle].map((id) => ({ message: `${state.nameOf(id)} no longer makes a recorded call.` }));
    return [...this.noted.values(), ...left];
  }

  /** An agent's later prompts repeat the first change, so only that is kept. */
  private note(drift: Drift): void {
    if (!this.noted.has(drift.message)) this.noted.set(drift.message, drift);
  }
}
