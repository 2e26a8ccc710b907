// Runs many checks in the engine, and journals each trial, so that they go on through a reload or a restart.
import { isDeepStrictEqual } from 'node:util';
import { newId } from '../../../bus/ids';
import { fail, resultOf } from '../../../domain/problem';
import type { ScoreBody, StoredScore } from '../../../journal/features/scores';
import type { Output, ParsedInput } from '../../../protocol/api';
import { findCheck } from '../../../team-files/checks';
import type { PinnedTeam } from '../../runs/start';
import { casesOf, fingerprintOf } from './cases';
import { withAgentsKept } from './kept-agents';
import type { Parts } from './parts';
import { playbackOf } from './recording-files';
import { runTrial } from './trial';
import { versionOf } from './version';

/** How far back an interrupted score is looked for. */
const RECENT = 100;

const orderOf = ({ version, offline, model, times, allow, checks }: ScoreBody): string =>
  JSON.stringify([
    version,
    offline ?? false,
    model,
    times,
    allow,
    checks.map(({ id, fingerprint }) => [id, fingerprint]),
  ]);

/** Ends the run that a dead host left, so that it does not wait for the user. */
export async function stopLeftRun({ api }: Parts, run_id: string | undefined): Promise<void> {
  if (run_id) await resultOf(() => api.call('run.stop', { run_id }));
}

export class Scoring {
  /** By team file. */
  private readonly running = new Map<string, { stopping: AbortController; ids: number[] }>();

  constructor(private readonly parts: Parts) {}

  isRunning(teamPath: string): boolean {
    return this.running.has(teamPath);
  }

  async start({
    team_path,
    ids,
    columns,
    times,
    allow,
    resumes,
  }: ParsedInput<'check.start'>): Promise<Output<'check.start'>> {
    const { parts } = this;
    const { scores } = parts.store;
    const pinned = await parts.starter.pin(team_path);
    const { path } = pinned.document;
    const version = await versionOf(parts, pinned);
    const checks: ScoreBody['checks'] = [];
    for (const id of ids) {
      const entry = await findCheck(path, id);
      const cases = await resultOf(() => casesOf(parts, entry));
      const planned = cases.ok
        ? { planned: cases.value.length * times, fingerprint: fingerprintOf(cases.value) }
        : { planned: 0, fingerprint: '', problem: cases.problem };
      checks.push({ id, name: entry.check?.name ?? id, ...planned });
    }
    const bodies = columns.map((column) => ({
      ...column,
      at: Date.now(),
      version,
      times,
      allow,
      resumes,
      checks,
    }));
    const underWay = this.running.get(path)?.ids;
    if (underWay) {
      const isSame = isDeepStrictEqual(
        underWay.map((id) => orderOf(scores.get(id))),
        bodies.map(orderOf),
      );
      if (!isSame) fail('conflict', 'The checks of this team are running already.');
      return { score_ids: underWay, began: false };
    }
    const recent = scores.of(path, RECENT);
    const scoreIds = bodies.map((body) => {
      const same = recent.find((one) => orderOf(one) === orderOf(body) && scores.claim(one.score_id));
      return same?.score_id ?? scores.add(path, body);
    });
    this.begin(pinned, scoreIds);
    return { score_ids: scoreIds, began: true };
  }

  /** Goes on with what a window had started. A score of an earlier version of the team stays as far as it got. */
  async resume(teamPath: string): Promise<null> {
    const { scores } = this.parts.store;
    const left = scores
      .of(teamPath, RECENT)
      .filter(({ resumes, ended, isOwned }) => resumes && !ended && !isOwned);
    if (left.length === 0) return null;
    const pinned = await this.parts.starter.pin(teamPath);
    const version = await versionOf(this.parts, pinned);
    if (this.running.has(teamPath)) return null;
    const own = left.toReversed().filter(({ score_id }) => scores.claim(score_id));
    const outdated = own.filter((score) => score.version !== version);
    for (const { score_id } of outdated) scores.change(score_id, { ended: 'stopped' });
    this.begin(
      pinned,
      own.filter((score) => !outdated.includes(score)).map(({ score_id }) => score_id),
    );
    for (const { open_run } of outdated) await stopLeftRun(this.parts, open_run);
    return null;
  }

  stop(teamPath: string): null {
    const { scores } = this.parts.store;
    const { stopping, ids = [] } = this.running.get(teamPath) ?? {};
    stopping?.abort();
    this.running.delete(teamPath);
    this.parts.notices.post({ type: 'checks', team_path: teamPath });
    for (const id of ids) if (!scores.get(id).ended) scores.change(id, { ended: 'stopped' });
    return null;
  }

  /** Its scores stay open, for the next host. */
  close(): void {
    for (const { stopping } of this.running.values()) stopping.abort();
  }

  private begin(pinned: PinnedTeam, ids: number[]): void {
    const { path } = pinned.document;
    const stopping = new AbortController();
    this.running.set(path, { stopping, ids });
    this.parts.notices.post({ type: 'checks', team_path: path });
    const work = async (): Promise<void> => {
      for (const id of ids) await this.run(pinned, this.parts.store.scores.get(id), stopping.signal);
    };
    // If even a result cannot be stored, it ends there.
    void resultOf(() => withAgentsKept(this.parts, pinned, work)).then(() =>
      resultOf(() => stopping.signal.aborted || this.stop(path)),
    );
  }

  private async run(pinned: PinnedTeam, score: StoredScore, signal: AbortSignal): Promise<void> {
    const { scores } = this.parts.store;
    await stopLeftRun(this.parts, score.open_run);
    for (const check of score.checks.filter(({ problem }) => !problem)) {
      const outcome = await resultOf(() => this.runCheck(pinned, score, check, signal));
      signal.throwIfAborted();
      if (outcome.ok) continue;
      check.problem = outcome.problem;
      scores.change(score.score_id, { checks: score.checks });
    }
    scores.change(score.score_id, { ended: 'done' });
    this.parts.notices.post({ type: 'checks', team_path: pinned.document.path });
  }

  private async runCheck(
    pinned: PinnedTeam,
    { score_id, offline, model, allow, times }: StoredScore,
    { id, fingerprint }: ScoreBody['checks'][number],
    signal: AbortSignal,
  ): Promise<void> {
    const { parts } = this;
    const { scores } = parts.store;
    const { path } = pinned.document;
    const entry = await findCheck(path, id);
    const cases = await casesOf(parts, entry);
    if (fingerprintOf(cases) !== fingerprint) fail('conflict', 'The check was changed before it had run.');
    const done = scores.trials(score_id).filter((trial) => trial.case.check_id === id).length;
    for (let at = done; at < cases.length * times; at++) {
      signal.throwIfAborted();
      const playback = offline ? await playbackOf(parts, path, entry) : undefined;
      const runId = newId();
      scores.change(score_id, { open_run: runId });
      const order = { pinned, model, allow, playback, runId };
      scores.addTrial(score_id, await runTrial(parts, cases[at % cases.length]!, order, signal));
      parts.notices.post({ type: 'checks', team_path: path });
    }
  }
}
