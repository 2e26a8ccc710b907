// One round's idea: a change to the agents at fault, from the runs that a candidate failed.
import { withChanges } from '../../../domain/scores/agent-changes';
import type { RunState } from '../../../domain/run/run-state';
import { hasOwnModel, nameOf } from '../../../domain/team/agents';
import { clipped } from '../../../domain/words/figures';
import type { Trial } from '../../../protocol/team/checks';
import type { Agent } from '../../../protocol/team/team';
import type { AgentChange } from '../../../protocol/views/improvement';
import type { Case } from '../checks/cases';
import { type Reader, readerOf } from '../checks/reader';
import { placeOfModel } from '../privacy/model-place';
import { exampleOfFailure, exampleOfPass, reworded, withChange, withExamples } from './edits';
import { authorOf, passedOver } from './evidence';
import type { Steps } from './steps';
import { type Blame, blame, describe, reword } from './teacher';
import { traceText } from './trace-text';

/** The failures that the teacher reads in a round. */
export const SHOWN = 3;
const ROUTES_READ = 30;
const EXAMPLES = 3;
/** In turn, for each agent. A small model follows examples better than rules, and loses most of what it writes anew. */
const MOVES = { small: ['examples', 'add'], large: ['rewrite', 'examples', 'add'] } as const;
const DESCRIPTIONS_TRIED = 2;

export interface Candidate {
  changes: AgentChange[];
  trials: Map<string, Trial>;
  passes: Set<string>;
  /** The cases whose answers stand in its examples. To pass those shows nothing. */
  given: string[];
}

export interface Proposal extends Pick<Candidate, 'changes' | 'given'> {
  /** The one whose instructions were changed. */
  agent?: string;
  /** What was tried, for the log. */
  words: string;
  /** What the teacher wrote: as instructions, or by agent as descriptions. */
  wording?: string;
  descriptions?: Record<string, string>;
}

/** What a round works from. `agents` are as the parent has them. */
interface Round {
  teacher: Reader;
  parent: Candidate;
  agents: Agent[];
  failed: Case[];
  stateOf(key: string): RunState;
}

export class Proposer {
  private reader?: Reader;
  private readonly made: Proposal[] = [];

  /** `agents` are those that may be changed, as the team's file has them. */
  constructor(
    private readonly steps: Steps,
    private readonly agents: Agent[],
  ) {}

  async propose(round: number, parent: Candidate, failed: Case[]): Promise<Proposal> {
    const proposal = await this.steps.once(`proposal ${round}`, () => this.make(parent, failed));
    this.made.push(proposal);
    return proposal;
  }

  /** Where an agent's words can get to. They may quote a run, and are not marked as its text was. */
  private placeOutside(): string | undefined {
    const { parts, pinned } = this.steps;
    const { default_model } = parts.store.preferences.settings();
    return pinned.team.agents
      .map((agent) =>
        hasOwnModel(agent) ? nameOf(agent) : placeOfModel(parts.secrets, default_model, pinned.team, agent),
      )
      .find(Boolean);
  }

  private original(id: string): Agent {
    return this.agents.find((one) => one.id === id)!;
  }

  private async make(parent: Candidate, failed: Case[]): Promise<Proposal> {
    const { parts, pinned, signal, search, onCall } = this.steps;
    const teacher = (this.reader ??= await readerOf(parts, pinned.team, signal, onCall, search.teacher));
    const shown = failed.slice(0, SHOWN);
    const fold = (key: string): RunState => parts.runs.stateOf(parent.trials.get(key)!.run_id);
    // Only these runs are read more than once.
    const folded = new Map(shown.map(({ name: { key } }) => [key, fold(key)]));
    const stateOf = (key: string): RunState => {
      const state = folded.get(key) ?? fold(key);
      teacher.requireReadable(state, this.placeOutside());
      return state;
    };
    const { agents } = withChanges({ ...pinned.team, agents: this.agents }, parent.changes);
    const round = { teacher, parent, agents, failed, stateOf };
    // Each of these runs is read whole, and a table may have a thousand failures.
    const routed = failed.filter(({ check }) => check.expect.asks?.length).slice(0, ROUTES_READ);
    const missed = routed.flatMap((one) =>
      passedOver(stateOf(one.name.key), one).map((id) => ({ id, request: one.check.input })),
    );
    const described = await this.newDescriptions(round, missed);
    if (described) return described;

    const { small } = teacher.capabilities;
    const traces = shown.map(({ name: { key } }) => traceText(stateOf(key), parent.trials.get(key)!, small));
    const found = await this.culprit(round, traces);
    const requests = shown.map(({ check }) => ({ id: found?.agent ?? '', request: check.input }));
    return (
      (found?.part === 'description' && (await this.newDescriptions(round, requests))) ||
      this.newInstructions({ ...round, failed: shown }, traces, found)
    );
  }

  private triesOf(id: string): Proposal[] {
    return this.made.filter(({ agent }) => agent === id);
  }

  private async culprit(
    { teacher, agents, failed, stateOf }: Round,
    traces: string[],
  ): Promise<Blame | undefined> {
    if (agents.length === 1) return undefined;
    const [first] = failed as [Case];
    const state = stateOf(first.name.key);
    // Where the wrong agent was asked, its answer is not the fault.
    const author = passedOver(state, first).length === 0 ? authorOf(state) : undefined;
    const isUntried = agents.some(({ id }) => id === author && this.triesOf(id).length === 0);
    return teacher.capabilities.small && author && isUntried
      ? { agent: author, part: 'instructions', reason: 'It wrote the answer.' }
      : blame(teacher, agents, traces);
  }

  /** Agents that are described alike are told apart together, or the one with the new words would get every request. */
  private async newDescriptions(
    { teacher, parent, agents }: Round,
    missed: { id: string; request: string }[],
  ): Promise<Proposal | undefined> {
    const triedFor = (id: string): string[] =>
      this.made.flatMap(({ descriptions }) => descriptions?.[id] ?? []);
    const open = agents.filter(
      ({ id }) => id !== this.steps.pinned.team.lead && triedFor(id).length < DESCRIPTIONS_TRIED,
    );
    const wanted = open.filter(({ id }) => missed.some((one) => one.id === id));
    const chosen = open.filter(({ description }) => wanted.some((one) => one.description === description));
    if (chosen.length === 0) return undefined;
    let { changes } = parent;
    const descriptions: Record<string, string> = {};
    for (const agent of chosen) {
      const requests = missed.flatMap(({ id, request }) => (id === agent.id ? request : []));
      const text = await describe(teacher, agent, requests.slice(0, SHOWN), triedFor(agent.id));
      descriptions[agent.id] = text;
      if (text) changes = withChange(changes, this.original(agent.id), 'description', text);
    }
    const words = `${chosen.length > 1 ? 'New descriptions' : 'A new description'} for ${chosen.map(nameOf).join(', ')}`;
    return { changes, given: parent.given, words, descriptions };
  }

  private async newInstructions(
    { teacher, parent, agents, failed, stateOf }: Round,
    traces: string[],
    found?: Blame,
  ): Promise<Proposal> {
    const moves = MOVES[teacher.capabilities.small ? 'small' : 'large'];
    const count = (id: string): number => this.triesOf(id).length;
    // Where the teacher names nobody, or the same agent to no end, the others get their turn.
    const [least] = agents.toSorted((a, b) => count(a.id) - count(b.id));
    const isBlamed = found && count(found.agent) - count(least!.id) < moves.length;
    const agent = (isBlamed && agents.find(({ id }) => id === found.agent)) || least!;
    const original = this.original(agent.id);
    const why = isBlamed && found.reason ? ` (${clipped(found.reason, 200)})` : '';
    const proposal = (text: string, what: string, more: Partial<Proposal>): Proposal => ({
      agent: agent.id,
      changes: withChange(parent.changes, original, 'instructions', text),
      given: parent.given,
      words: `${what} for ${nameOf(agent)}${why}`,
      ...more,
    });

    const move = moves[count(agent.id) % moves.length]!;
    if (move === 'examples') {
      const shown = failed.map((one) => exampleOfFailure(stateOf(one.name.key), agent, one));
      const passed = [...parent.passes]
        .slice(0, EXAMPLES)
        .map((key) => exampleOfPass(stateOf(key), agent.id));
      const examples = [...shown, ...passed].filter((one) => one !== undefined).slice(0, EXAMPLES + 1);
      const given = [...parent.given, ...failed.filter((_, at) => shown[at]).map(({ name }) => name.key)];
      if (examples.length > 0)
        return proposal(withExamples(agent, original, examples), 'Examples', { given });
    }
    const how = move === 'examples' ? 'add' : move;
    const tried = this.triesOf(agent.id).flatMap((one) => one.wording ?? []);
    const wording = await reword(teacher, agents, traces, agent.id, how, tried);
    return wording === ''
      ? { agent: agent.id, changes: parent.changes, given: parent.given, words: 'No idea' }
      : proposal(reworded(agent, original, how, wording), 'New instructions', { wording });
  }
}
