// One round's idea: a change to one agent, from the runs that a candidate failed.
import { withChanges } from '../../../domain/scores/agent-changes';
import { hasOwnModel, nameOf } from '../../../domain/team/agents';
import { clipped } from '../../../domain/words/figures';
import type { Trial } from '../../../protocol/team/checks';
import type { Agent } from '../../../protocol/team/team';
import type { AgentChange } from '../../../protocol/views/improvement';
import type { Case } from '../checks/cases';
import { type Reader, readerOf } from '../checks/reader';
import { placeOfModel } from '../privacy/model-place';
import { exampleOfFailure, exampleOfPass, reworded, withChange, withExamples } from './edits';
import type { Steps } from './steps';
import { blame, reword } from './teacher';
import { traceText } from './trace-text';

const EXAMPLES = 3;
/** In turn, for each agent. A small model that writes instructions anew loses most of them. */
const MOVES = { small: ['add', 'examples'], large: ['rewrite', 'examples', 'add'] } as const;

export interface Candidate {
  changes: AgentChange[];
  trials: Map<string, Trial>;
  passes: Set<string>;
  /** The cases whose answers stand in its examples. To pass those shows nothing. */
  given: string[];
}

export interface Proposal extends Pick<Candidate, 'changes' | 'given'> {
  agent: string;
  /** What was tried, for the log. */
  words: string;
  /** What the teacher wrote. */
  wording?: string;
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

  private async make(parent: Candidate, failed: Case[]): Promise<Proposal> {
    const { parts, pinned, signal, search, onCall } = this.steps;
    const teacher = (this.reader ??= await readerOf(parts, pinned.team, signal, onCall, search.teacher));
    const { small } = teacher.capabilities;
    const stateOf = (key: string) => {
      const state = parts.runs.stateOf(parent.trials.get(key)!.run_id);
      teacher.requireReadable(state, this.placeOutside());
      return state;
    };
    const traces = failed.map(({ name: { key } }) => traceText(stateOf(key), parent.trials.get(key)!, small));
    const { agents } = withChanges({ ...pinned.team, agents: this.agents }, parent.changes);
    const found = agents.length > 1 ? await blame(teacher, agents, traces) : undefined;
    const triesOf = (id: string): Proposal[] => this.made.filter(({ agent }) => agent === id);
    const moves = MOVES[small ? 'small' : 'large'];
    // Where the teacher names nobody, or the same agent to no end, the others get their turn.
    const [least] = agents.toSorted((a, b) => triesOf(a.id).length - triesOf(b.id).length);
    const isBlamed = found && triesOf(found.agent).length - triesOf(least!.id).length < moves.length;
    const agent = (isBlamed && agents.find(({ id }) => id === found.agent)) || least!;
    const original = this.agents.find(({ id }) => id === agent.id)!;
    const tries = triesOf(agent.id);
    const why = isBlamed && found.reason ? ` (${clipped(found.reason, 200)})` : '';
    const proposal = (
      field: 'instructions' | 'description',
      text: string,
      what: string,
      more = {},
    ): Proposal => ({
      agent: agent.id,
      changes: withChange(parent.changes, original, field, text),
      given: parent.given,
      words: `${what} for ${nameOf(agent)}${why}`,
      ...more,
    });

    const isDescribed = isBlamed && found.part === 'description' && agent.id !== pinned.team.lead;
    const move = isDescribed ? 'describe' : moves[tries.length % moves.length]!;
    if (move === 'examples') {
      const shown = failed.map((one) => exampleOfFailure(stateOf(one.name.key), agent, one));
      const passed = [...parent.passes]
        .slice(0, EXAMPLES)
        .map((key) => exampleOfPass(stateOf(key), agent.id));
      const examples = [...shown, ...passed].filter((one) => one !== undefined).slice(0, EXAMPLES + 1);
      const given = [...parent.given, ...failed.filter((_, at) => shown[at]).map(({ name }) => name.key)];
      if (examples.length > 0)
        return proposal('instructions', withExamples(agent, original, examples), 'Examples', { given });
    }
    const how = move === 'examples' ? 'add' : move;
    const wording = await reword(
      teacher,
      agents,
      traces,
      agent.id,
      how,
      tries.flatMap((one) => one.wording ?? []),
    );
    if (wording === '')
      return { agent: agent.id, changes: parent.changes, given: parent.given, words: 'No idea' };
    return how === 'describe'
      ? proposal('description', wording, 'A new description', { wording })
      : proposal('instructions', reworded(agent, original, how, wording), 'New instructions', { wording });
  }
}
