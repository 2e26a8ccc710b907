// Runs many checks in the engine, so that they go on whatever becomes of the window that asked.
import { derivedId } from '../../../bus/ids';
import { fail, toProblem } from '../../../domain/problem';
import type { StoredResult } from '../../../journal/check-results';
import type { Output, ParsedInput, TeamDocument } from '../../../protocol/api';
import type { Problem } from '../../../protocol/problem';
import type { Trial } from '../../../protocol/team/checks';
import { listChecks } from '../../../team-files/checks';
import type { Parts } from './parts';

type Plan = ParsedInput<'check.start'>;
type RunCheck = (input: ParsedInput<'check.run'>, signal: AbortSignal) => Promise<Trial>;

const LOOKS = new Set(['position', 'color', 'icon', 'sticky_notes']);

interface Batch {
  stopping: AbortController;
  /** Until one has a trial, the result that is stored stays. */
  waiting: Set<StoredResult>;
}

const isSameCell = (a: StoredResult, b: StoredResult): boolean =>
  a.id === b.id && a.offline === b.offline && a.model === b.model;

export class Batches {
  /** By team file. */
  private readonly running = new Map<string, Batch>();

  constructor(
    private readonly parts: Pick<Parts, 'store' | 'teams' | 'notices'>,
    private readonly runCheck: RunCheck,
  ) {}

  async start(plan: Plan): Promise<null> {
    const document = await this.parts.teams.readTrusted(plan.team_path);
    const { path } = document;
    const fingerprints = await this.fingerprints(document);
    if (this.running.has(path)) fail('conflict', 'The checks of this team are running already.');
    const cells = plan.columns.flatMap((column) =>
      plan.ids.map((id): StoredResult => ({
        ...column,
        id,
        fingerprint: fingerprints.get(id) ?? '',
        times: plan.times,
        trials: [],
      })),
    );
    const batch = { stopping: new AbortController(), waiting: new Set(cells) };
    this.running.set(path, batch);
    this.parts.notices.post({ type: 'checks' });
    // If even a result cannot be stored, the batch ends there.
    void this.run({ ...plan, team_path: path }, batch)
      .catch(() => undefined)
      .then(() => batch.stopping.signal.aborted || this.stop(path));
    return null;
  }

  stop(path: string): null {
    this.running.get(path)?.stopping.abort();
    this.running.delete(path);
    this.parts.notices.post({ type: 'checks' });
    return null;
  }

  close(): void {
    for (const batch of this.running.values()) batch.stopping.abort();
  }

  async results(teamPath: string): Promise<Output<'check.results'>> {
    const document = await this.parts.teams.read(teamPath);
    const fingerprints = await this.fingerprints(document);
    const batch = this.running.get(document.path);
    const waiting = [...(batch?.waiting ?? [])];
    const stored = this.parts.store.checkResults
      .of(document.path)
      .filter((one) => !waiting.some((cell) => isSameCell(cell, one)));
    const results = [...stored, ...waiting].map(({ fingerprint, ...result }) => ({
      ...result,
      is_current: fingerprint === fingerprints.get(result.id),
    }));
    return { results, running: batch !== undefined };
  }

  /** By check. Each changes with the check, the team, its inner teams and the default model. */
  private async fingerprints(document: TeamDocument): Promise<Map<string, string>> {
    const { team } = await this.parts.teams.unfold(document).catch(() => document);
    const setup = JSON.stringify(
      [team, this.parts.store.preferences.settings().default_model],
      (key, value: unknown) => (LOOKS.has(key) ? undefined : value),
    );
    const entries = await listChecks(document.path);
    return new Map(entries.map(({ id, check }) => [id, derivedId(setup, JSON.stringify(check ?? null))]));
  }

  private async run(
    { team_path, times, allow }: Plan,
    { stopping: { signal }, waiting }: Batch,
  ): Promise<void> {
    for (const cell of waiting) {
      const { id, offline, model } = cell;
      const put = (more?: { problem: Problem }): void => {
        waiting.delete(cell);
        this.parts.store.checkResults.put(team_path, { ...cell, ...more });
        this.parts.notices.post({ type: 'checks' });
      };
      try {
        while (cell.trials.length < times && !signal.aborted) {
          cell.trials.push(await this.runCheck({ team_path, id, offline, model, allow }, signal));
          put();
        }
      } catch (error) {
        if (!signal.aborted) put({ problem: toProblem(error) });
      }
    }
  }
}
