import { TRIGGER_CHAT } from '../../../domain/features/triggers/kinds';
import { describeProblem, problem, toProblem } from '../../../domain/problem';
import type { Firing } from '../../../protocol/commands/unattended/triggers';
import type { Ending } from '../../../protocol/events/events';
import type { Problem } from '../../../protocol/problem';
import { TRIGGER_MAX } from '../../../protocol/team/trigger';
import type { Faults } from './faults';
import type { Parts } from './parts';
import type { ServedTeams } from './served';

/** How long a run that could not start, or that this host had to let go of, is left alone. */
const RETRY_MS = 5000;

/** Takes each firing from its claim to the end of its run. Every step follows from the journal, so any host can take the next. */
export class FiringRuns {
  private readonly busy = new Map<string, Promise<void>>();
  private readonly notBefore = new Map<string, number>();

  constructor(
    private readonly parts: Parts,
    private readonly served: ServedTeams,
    private readonly faults: Faults,
  ) {}

  /** Takes the next step for the first in line of every trigger. */
  advanceAll(): void {
    for (const firing of this.parts.store.firings.firstInLine()) {
      const { run_id } = firing;
      if (this.busy.has(run_id) || this.parts.runs.owned(run_id)) continue;
      if (this.settle(firing)) return this.advanceAll();
      if (performance.now() < (this.notBefore.get(run_id) ?? 0)) continue;
      // Where the journal cannot take even the failure, the next look tries again.
      const work = this.advance(firing).catch(() => undefined);
      this.busy.set(
        run_id,
        work.finally(() => this.busy.delete(run_id)),
      );
    }
  }

  /** Resolves once this host is not starting that run, or any. */
  async started(runId?: string): Promise<void> {
    await (runId === undefined ? Promise.all(this.busy.values()) : this.busy.get(runId));
  }

  private async advance(firing: Firing): Promise<void> {
    const { store, secrets } = this.parts;
    const { run_id } = firing;
    const entry = this.served.entryOf(firing);
    // The user may run a trigger that is off or paused.
    const isByHand = firing.kind === 'schedule' && firing.due_at === null && store.firings.isOwn(run_id);
    if (!isByHand && (!entry || store.triggers.get(firing)?.paused)) return;
    try {
      await (firing.chat_id === null ? this.start(firing) : this.resume(firing));
      if (entry) this.faults.set(entry, 'starting', undefined);
    } catch (error) {
      const cause = secrets.hide(toProblem(error));
      // This host is closing.
      if (cause.code === 'run_not_active') return;
      this.notBefore.set(run_id, performance.now() + RETRY_MS);
      if (entry && !isByHand) this.faults.set(entry, 'starting', cause);
      if (store.firings.get(run_id)?.chat_id !== null) return;
      if (isByHand) this.end(firing, 'failed', cause);
      else store.firings.putBack(run_id, cause);
    }
  }

  private async start({ run_id, team_path, kind, source }: Firing): Promise<void> {
    const { store, api, notices } = this.parts;
    const prompt = store.firings.claim(run_id);
    // A host may have started the run just before it died.
    if (prompt === undefined || store.firings.get(run_id)?.chat_id !== null) return;
    const request = { team_path, prompt, chat_id: TRIGGER_CHAT + run_id, started_by: { kind, name: source } };
    // As a command, since a team with remote agents runs in the host that has its port.
    await api.call('run.start', { ...this.served.termsOf(team_path), ...request, run_id });
    store.firings.markStarted(run_id);
    notices.post({ type: 'triggers' });
  }

  /** A run that waits for a person is taken too, so that it goes on as soon as it has its answer. */
  private async resume({ run_id, team_path, state }: Firing): Promise<void> {
    const { store, runs, api } = this.parts;
    if (state === 'waiting') store.firings.markStarted(run_id);
    if (runs.summary(run_id).status === 'running') return;
    this.notBefore.set(run_id, performance.now() + RETRY_MS);
    await api.call('run.resume', { run_id, allow: this.served.termsOf(team_path).allow });
  }

  /** Ends a firing whose run has ended or is gone, and says whether it did. */
  private settle(firing: Firing): boolean {
    if (firing.chat_id === null) {
      if (firing.state === 'waiting') return false;
      this.end(firing, 'cancelled', problem('cancelled', 'Its run was deleted.'));
      return true;
    }
    const { status, error } = this.parts.runs.summary(firing.run_id);
    if (status === 'running' || status === 'paused' || status === 'interrupted') return false;
    this.end(firing, status, error);
    return true;
  }

  private end(firing: Firing, ending: Ending, error: Problem | null): void {
    const { triggers, firings } = this.parts.store;
    const paused = triggers.together(() => {
      if (!firings.end(firing, ending, error) || ending === 'cancelled') return undefined;
      if (ending === 'completed') return void triggers.change(firing, { failures: 0, since: firing.at });
      const failures = (triggers.get(firing)?.failures ?? 0) + 1;
      const pause =
        failures >= TRIGGER_MAX.failures &&
        problem('trigger_paused', `The trigger is paused, since ${failures} runs in a row have failed.`, {
          hint: error ? describeProblem(error) : undefined,
        });
      triggers.change(firing, { failures, ...(pause && { paused: pause }) });
      return pause;
    });
    const entry = this.served.entryOf(firing);
    if (paused && entry) this.faults.tell(entry, paused);
    this.notBefore.delete(firing.run_id);
    this.parts.notices.post({ type: 'triggers' });
  }
}
