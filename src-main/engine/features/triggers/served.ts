import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import { problem, resultOf } from '../../../domain/problem';
import type { TriggerKey } from '../../../journal/features/trigger-states';
import type { ParsedInput, TeamDocument } from '../../../protocol/api';
import type { Problem } from '../../../protocol/problem';
import type { TriggerKind } from '../../../protocol/team/trigger';
import { type Entry, MODEL_SWITCH, entriesOf, titleOf } from './entries';
import type { Parts } from './parts';

export type HostTerms = Pick<ParsedInput<'trigger.host'>, 'allow' | 'mode'>;

export interface Served {
  /** The file as it last was when it could run. */
  document: TeamDocument;
  /** The triggers that this host runs. */
  entries: Entry[];
  servesModel: boolean;
}

/** While a file cannot run, its last triggers go on firing, and their runs wait. */
interface Read {
  stamp: string;
  good?: { document: TeamDocument; all: Entry[] };
}

const CHANGED = problem('conflict', 'The trigger is off, since it has been changed or removed.');

const outlineOf = (served: Map<string, Served>): string =>
  JSON.stringify(
    [...served].map(([path, { entries, servesModel }]) => [
      path,
      servesModel,
      entries.map(({ version }) => version),
    ]),
  );

/** Which triggers this host runs: all of a team that was named to it, and in the app those that are switched on. */
export class ServedTeams {
  followsSwitches = false;
  private readonly named = new Map<string, HostTerms>();
  private readonly read = new Map<string, Read>();
  private readonly inTurn = pLimit(1);
  private served = new Map<string, Served>();

  constructor(private readonly parts: Parts) {}

  name(path: string, terms: HostTerms): void {
    this.named.set(path, terms);
    this.read.delete(path);
  }

  all(): Served[] {
    return [...this.served.values()];
  }

  entries(kind: TriggerKind): Entry[] {
    return this.all().flatMap(({ entries }) => entries.filter((entry) => entry.kind === kind));
  }

  termsOf(path: string): HostTerms {
    return this.named.get(path) ?? {};
  }

  entryOf({ team_path, trigger_id }: TriggerKey): Entry | undefined {
    return this.served.get(team_path)?.entries.find((entry) => entry.trigger_id === trigger_id);
  }

  /** Takes up what has changed in the switches and the files. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const { store, notices } = this.parts;
      const switched = this.followsSwitches ? store.triggers.teamsSwitchedOn() : [];
      const paths = new Set([...this.named.keys(), ...switched]);
      const served = new Map<string, Served>();
      for (const path of paths) {
        const one = store.preferences.isTrusted(path) && this.servedOf(path, await this.readAgain(path));
        if (one) served.set(path, one);
      }
      for (const path of this.read.keys()) if (!paths.has(path)) this.read.delete(path);
      if (outlineOf(served) !== outlineOf(this.served)) notices.post({ type: 'triggers' });
      this.served = served;
    });
  }

  private servedOf(path: string, { good }: Read): Served | undefined {
    if (!good) return undefined;
    const isNamed = this.named.has(path);
    const states = this.parts.store.triggers.ofTeam(path);
    const approved = (id: string) => states.find(({ trigger_id }) => trigger_id === id)?.approved;
    const entries = good.all.filter(({ trigger_id, version }) => isNamed || approved(trigger_id) === version);
    const servesModel = isNamed || Boolean(approved(MODEL_SWITCH));
    return entries.length > 0 || servesModel ? { document: good.document, entries, servesModel } : undefined;
  }

  private async readAgain(path: string): Promise<Read> {
    const stats = await stat(path).catch(() => undefined);
    const stamp = [stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs].join();
    const before = this.read.get(path);
    if (before?.stamp === stamp) return before;
    const result = await resultOf(() => this.parts.teams.readRunnable(path));
    const good = result.ok ? { document: result.value, all: entriesOf(result.value) } : before?.good;
    if (result.ok && good) this.follow(path, good.all);
    if (!result.ok && !good) this.tell({ team_path: path, trigger_id: '' }, basename(path), result.problem);
    this.read.set(path, { stamp, good });
    return { stamp, good };
  }

  private tell({ team_path, trigger_id }: TriggerKey, title: string, cause: Problem): void {
    this.parts.notices.post({ type: 'trigger_fault', team_path, trigger_id, title, problem: cause });
  }

  /** A trigger that has left the file loses its switch, so one that comes back is off. */
  private follow(team_path: string, entries: Entry[]): void {
    const { triggers, firings, claims } = this.parts.store;
    for (const was of this.named.has(team_path) ? [] : (this.served.get(team_path)?.entries ?? []))
      if (!entries.some(({ version }) => version === was.version)) this.tell(was, titleOf(was), CHANGED);
    const kept = [MODEL_SWITCH, ...entries.map(({ trigger_id }) => trigger_id)];
    triggers.together(() => {
      for (const state of triggers.ofTeam(team_path)) {
        if (kept.includes(state.trigger_id)) continue;
        firings.drop(state, problem('cancelled', 'The trigger was removed.'));
        triggers.forget(state);
      }
      if (this.named.has(team_path))
        for (const entry of entries) triggers.change(entry, { host: claims.hostId });
    });
  }
}
