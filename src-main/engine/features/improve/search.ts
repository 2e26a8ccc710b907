// The two searches. Each sees only some of the cases, and what it finds is then tried on the others.
import { passesIn } from '../../../domain/checks';
import { compare } from '../../../domain/scores/statistics';
import { tallyInWords } from '../../../domain/scores/words';
import { nameOf } from '../../../domain/team/agents';
import type { Trial } from '../../../protocol/team/checks';
import type { Agent } from '../../../protocol/team/team';
import type { AgentChange, ImproveResult, Spent, Tally } from '../../../protocol/views/improvement';
import type { Case } from '../checks/cases';
import { withChange } from './edits';
import { type Candidate, type Proposal, Proposer, SHOWN } from './propose';
import { parentFor, split } from './split';
import type { Steps } from './steps';

const ROUNDS = { most: 20, withoutGain: 5 };
/** A change is given up once it has broken this many more cases than it has fixed. */
const MOST_LOST = 2;

type Trials = Map<string, Trial>;

/** The models to try for an agent, cheapest first, and the one that it has. */
export interface ModelChoice {
  agent: Agent;
  now: string;
  cheaper: string[];
}

const passesOf = (trials: Trials): Set<string> =>
  new Set([...trials].flatMap(([key, { verdict }]) => (verdict === 'passed' ? key : [])));
const tallyOf = (trials: Trials): Tally => ({ passed: passesIn([...trials.values()]), total: trials.size });
const merit = ({ passes, given }: Candidate): number =>
  [...passes].filter((key) => !given.includes(key)).length;

export class Search {
  private readonly seen: Case[];
  private readonly unseen: Case[];
  /** What a trial takes. */
  private each: Spent = { calls: 0, seconds: 0, cost: 0 };

  constructor(
    private readonly steps: Steps,
    cases: Case[],
  ) {
    ({ seen: this.seen, unseen: this.unseen } = split(cases));
  }

  /** It keeps every candidate that is best on some case, and builds on any of them, as GEPA does (arXiv 2507.19457). */
  async forScore(agents: Agent[]): Promise<ImproveResult> {
    const { steps, seen } = this;
    const first = await this.baseline();
    if (first.passes.size === seen.length)
      return {
        changes: [],
        summary: `The team passes all ${seen.length} cases that a search may see, so there is nothing to learn from.`,
      };
    const proposer = new Proposer(steps, agents);
    const candidates = [first];
    let [best, lastGain] = [first, 0];
    for (let round = 1; round <= ROUNDS.most && round - lastGain <= ROUNDS.withoutGain; round++) {
      const open = candidates.filter(({ passes }) => passes.size < seen.length);
      if (best.passes.size === seen.length || !this.hasRoom(round === 1)) break;
      const parent = parentFor(open, round);
      const failed = seen.filter(({ name }) => !parent.passes.has(name.key));
      const from = ((round - 1) * SHOWN) % failed.length;
      const turned = [...failed.slice(from), ...failed.slice(0, from)];
      steps.search.progress = { text: `Round ${round}: reading failed runs`, done: 0, of: 1 };
      const proposal = await proposer.propose(round, parent, turned);
      const child = await this.tryOut(round, parent, proposal, turned);
      const outcome = child ? `passes ${tallyInWords(tallyOf(child.trials))}` : 'did not help';
      steps.say(`Round ${round}. ${proposal.words}: ${outcome}.`);
      if (child) candidates.push(child);
      if (child && merit(child) > merit(best)) [best, lastGain] = [child, round];
    }
    if (best === first)
      return { changes: [], summary: 'Nothing that was tried helped, so the team stays as it is.' };
    const unseen = await this.confirm(best.changes);
    const isBetter = unseen.after.passed > unseen.before.passed;
    const summary = isBetter
      ? 'The changed team passes more of the cases that the search never saw.'
      : 'Nothing helped on the cases that the search never saw, so the team stays as it is.';
    return { changes: isBetter ? best.changes : [], unseen, summary };
  }

  /** One agent after another gets the cheapest model with which the team passes as many cases as before. */
  async forCheapest(choices: ModelChoice[]): Promise<ImproveResult> {
    const { steps, seen } = this;
    const first = await this.baseline();
    if (first.passes.size === 0)
      return { changes: [], summary: 'The team passes no case, so there is no score to keep.' };
    const mayFail = seen.length - first.passes.size;
    const isLost = (trials: Trials): boolean => trials.size - passesOf(trials).size > mayFail;
    let kept: Pick<Candidate, 'changes' | 'trials'> = first;
    for (const { agent, now, cheaper } of choices) {
      for (const model of cheaper) {
        if (!this.hasRoom(kept === first)) break;
        const changes = withChange(kept.changes, agent, 'model', model, now);
        const text = `${nameOf(agent)} on ${model}`;
        const trials = await steps.trials(text, changes, seen, kept.trials, isLost);
        steps.say(
          `${text}: ${isLost(trials) ? 'the score falls' : `passes ${tallyInWords(tallyOf(trials))}`}.`,
        );
        if (isLost(trials)) continue;
        kept = { changes, trials };
        break;
      }
    }
    if (kept === first)
      return { changes: [], summary: 'No cheaper model keeps the score, so the team stays as it is.' };
    const unseen = await this.confirm(kept.changes);
    const isAsGood = unseen.after.passed >= unseen.before.passed;
    const summary = isAsGood
      ? 'The cheaper models keep the score on the cases that the search never saw.'
      : 'The cheaper models lose cases that the search never saw, so the team stays as it is.';
    return { changes: isAsGood ? kept.changes : [], unseen, summary };
  }

  private async baseline(): Promise<Candidate> {
    const { steps, seen, unseen } = this;
    const trials = await steps.trials('The team as it is', [], seen);
    const { calls, seconds, cost } = steps.search.spent;
    this.each = { calls: calls / seen.length, seconds: seconds / seen.length, cost: cost / seen.length };
    steps.say(`The team passes ${tallyInWords(tallyOf(trials))}. ${unseen.length} more cases are set aside.`);
    return { changes: [], trials, passes: passesOf(trials), given: [] };
  }

  /** Whether the budget covers one more candidate, and then the unseen cases. If not, and `isNeeded`, the search pauses. */
  private hasRoom(isNeeded: boolean): boolean {
    const trials = this.seen.length + 2 * this.unseen.length;
    if (this.steps.affords(trials, this.each)) return true;
    if (isNeeded)
      this.steps.outOfBudget(
        `one change and its test, which take about ${Math.ceil(trials * this.each.calls)} more calls`,
      );
    this.steps.say('The rest of the budget is kept for the unseen cases.');
    return false;
  }

  /** The failures come first, so that a change which mends none costs little. Undefined if it was given up. */
  private async tryOut(
    round: number,
    parent: Candidate,
    { changes, given }: Proposal,
    failed: Case[],
  ): Promise<Candidate | undefined> {
    const fresh = failed.filter(({ name }) => !given.includes(name.key));
    const ordered = [...fresh, ...this.seen.filter((one) => !fresh.includes(one))];
    const isHopeless = (trials: Trials): boolean => {
      const { fixed, broke } = compare([...parent.trials.values()], [...trials.values()]);
      const mendsNone = fixed.length === 0 && trials.size >= Math.min(fresh.length || SHOWN, SHOWN + 1);
      return mendsNone || broke.length - fixed.length > MOST_LOST;
    };
    const trials = await this.steps.trials(
      `Round ${round}: trying the change`,
      changes,
      ordered,
      parent.trials,
      isHopeless,
    );
    return isHopeless(trials) ? undefined : { changes, trials, passes: passesOf(trials), given };
  }

  private async confirm(changes: AgentChange[]): Promise<NonNullable<ImproveResult['unseen']>> {
    const { steps, unseen } = this;
    const before = await steps.trials('Unseen cases, with the team as it is', [], unseen);
    const after = await steps.trials('Unseen cases, with the change', changes, unseen, before);
    return {
      before: tallyOf(before),
      after: tallyOf(after),
      comparison: compare([...before.values()], [...after.values()]),
      model_judged: unseen.some(({ check }) => check.expect.judge),
      model_labelled: unseen.filter(({ check }) => check.model_labelled).length,
    };
  }
}
