// A search is a function of its steps' outcomes, and each is journaled. So it goes on by being run again from its start.
import { derivedId, newId } from '../../../bus/ids';
import { fail } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { stepsOfTasks } from '../../../domain/run/task';
import { usageOf } from '../../../domain/run/usage';
import { withChanges } from '../../../domain/scores/agent-changes';
import { spentInWords } from '../../../domain/scores/words';
import type { SearchBody } from '../../../journal/features/searches';
import type { Trial } from '../../../protocol/team/checks';
import type { AgentChange, Spent } from '../../../protocol/views/improvement';
import type { PinnedTeam } from '../../runs/start';
import type { Case } from '../checks/cases';
import type { Parts } from '../checks/parts';
import type { OnCall } from '../checks/reader';
import { runTrial } from '../checks/trial';
import { isReused } from './reuse';

const KINDS = ['calls', 'seconds', 'cost'] as const;

interface Outcome<Value> {
  value: Value;
  spent: Spent;
  reused: number;
}

export class Steps {
  /** The trial under way, and the run that it may take replies from. */
  reusing?: { runId: string; earlier: RunState };
  private readonly counted = new Set<string>();
  private open?: Omit<Outcome<unknown>, 'value'>;

  constructor(
    readonly parts: Parts,
    readonly pinned: PinnedTeam,
    private readonly id: number,
    readonly search: SearchBody,
    readonly signal: AbortSignal,
  ) {}

  /** For the model calls that a step makes outside a run. */
  readonly onCall: OnCall = (cost = 0) => {
    if (!this.open) return;
    this.open.spent.calls += 1;
    this.open.spent.cost += cost;
  };

  /** Whether the budget has room for so many times `each`. */
  affords(count: number, each: Spent): boolean {
    const { spent, budget } = this.search;
    return KINDS.every((kind) => spent[kind] + count * each[kind] <= (budget?.[kind] ?? Infinity));
  }

  outOfBudget(needed: string): never {
    const spent = spentInWords({ ...this.search, state: 'paused' });
    return fail('limit_reached', `The budget does not cover ${needed}. So far: ${spent}.`, {
      hint: 'Give it a larger one, and it goes on.',
    });
  }

  say(line: string): void {
    this.search.log.push(line);
  }

  save(): void {
    this.parts.store.searches.save(this.id, this.search);
    this.parts.notices.post({ type: 'improve', team_path: this.pinned.document.path });
  }

  async once<Value>(key: string, work: () => Promise<Value>, runId?: string): Promise<Value> {
    const { search, parts } = this;
    let outcome = parts.store.searches.step<Outcome<Value>>(this.id, key);
    if (!outcome) {
      this.signal.throwIfAborted();
      if (KINDS.some((kind) => search.spent[kind] >= (search.budget?.[kind] ?? Infinity)))
        this.outOfBudget('the next step');
      search.open_run = runId;
      this.save();
      const began = performance.now();
      const open = (this.open = { spent: { calls: 0, seconds: 0, cost: 0 }, reused: 0 });
      const value = await work();
      open.spent.seconds = (performance.now() - began) / 1000;
      outcome = { value, ...open };
      parts.store.searches.addStep(this.id, key, outcome, runId);
    }
    if (this.counted.has(key)) return outcome.value;
    this.counted.add(key);
    for (const kind of KINDS) search.spent[kind] += outcome.spent[kind];
    search.reused_calls += outcome.reused;
    return outcome.value;
  }

  /** `from` is the same case on the team before the last change. */
  trial(changes: AgentChange[], one: Case, from?: Trial): Promise<Trial> {
    const { parts, pinned, search, signal } = this;
    const runId = newId();
    const work = async (): Promise<Trial> => {
      const earlier = from && parts.runs.stateOf(from.run_id);
      this.reusing = earlier && { runId, earlier };
      const trial = await runTrial(
        parts,
        one,
        {
          pinned,
          runId,
          allow: search.allow,
          requestId: earlier?.root?.id,
          adapt: (team) => withChanges(team, changes),
          onJudgeCall: this.onCall,
        },
        signal,
      );
      const steps = stepsOfTasks(parts.runs.stateOf(runId).tasks.values());
      const { calls, cost = 0 } = usageOf(steps.filter((step) => !isReused(step)));
      const open = this.open!;
      open.spent.calls += calls;
      open.spent.cost += cost;
      open.reused = steps.filter(isReused).length;
      return trial;
    };
    return this.once(`trial ${derivedId(changes)} ${one.name.key}`, work, runId);
  }

  /** By case. It ends early once `isSettled` says so of the trials so far. */
  async trials(
    text: string,
    changes: AgentChange[],
    cases: Case[],
    from?: Map<string, Trial>,
    isSettled?: (trials: Map<string, Trial>) => boolean,
  ): Promise<Map<string, Trial>> {
    const trials = new Map<string, Trial>();
    for (const one of cases) {
      this.search.progress = { text, done: trials.size, of: cases.length };
      trials.set(one.name.key, await this.trial(changes, one, from?.get(one.name.key)));
      if (isSettled?.(trials)) break;
    }
    return trials;
  }
}
