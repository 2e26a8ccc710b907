import { attempt } from '../../../domain/attempt';
import type { KnownFile } from '../../../journal/features/trigger-states';
import { TRIGGER_MAX } from '../../../protocol/team/trigger';
import { type Entry, firingOf } from './entries';
import type { FoundFile } from './folder-files';
import type { jobs } from './jobs';
import type { Parts } from './parts';

/** A file counts as written once it has stayed as it is for this long. */
const SETTLE_MS = 2800;
/** A large folder is looked at less often, so that looking takes a tenth of the time. */
const LOOK = { leastMs: 900, mostMs: 30_000, restFactor: 10 };
const GONE_KEPT_MS = 7 * 24 * 60 * 60 * 1000;

type Found = Map<string, FoundFile>;

const stampOf = ({ size, mtime, ctime }: FoundFile): string => `${size} ${mtime} ${ctime}`;

/** One that is back just as it was had only been out of reach, as on a network drive. */
const isNew = (known: KnownFile | undefined, file: FoundFile): boolean =>
  !known || (known.gone_at !== null && known.stamp !== stampOf(file));

/** Finds one trigger's new files. It polls, which also works on a network drive, and across a sleep or a restart. */
export class FolderWatch {
  /** The journal's record, as this host last saw it. A firing is decided by the journal itself. */
  private known?: Map<string, KnownFile>;
  private settling = new Map<string, { stamp: string; since: number }>();
  private looking?: Promise<void>;
  private nextLook = 0;

  constructor(private readonly parts: Parts) {}

  get isDue(): boolean {
    return !this.looking && performance.now() >= this.nextLook;
  }

  look(entry: Entry): Promise<void> {
    return (this.looking ??= this.scan(entry).finally(() => (this.looking = undefined)));
  }

  private get jobs() {
    return this.parts.threads.shared<typeof jobs>('features/triggers');
  }

  private async scan(entry: Entry): Promise<void> {
    const { teams, store } = this.parts;
    const root = entry.document.workspace;
    const began = performance.now();
    this.nextLook = began + LOOK.leastMs;
    const isFirst = store.triggers.get(entry)?.root !== root;
    if (isFirst) await teams.prepareWorkspace(root);
    const { found, ms } = await this.jobs.ask('find', { root, pattern: entry.source });
    this.nextLook += Math.min(ms * LOOK.restFactor, LOOK.mostMs);
    if (isFirst) return this.begin(entry, found);
    const known = (this.known ??= store.triggers.files(entry));
    this.noteChanges(entry, known, found);
    const settled = this.settled(known, found, TRIGGER_MAX.waiting - store.firings.count(entry).waiting);
    if (settled.size > 0) await this.fire(entry, settled);
  }

  /** The files that are there when a trigger is switched on are not new. */
  private begin(entry: Entry, found: Found): void {
    const { triggers } = this.parts.store;
    const root = entry.document.workspace;
    this.known = undefined;
    triggers.together(() => {
      if (triggers.get(entry)?.root === root) return;
      triggers.forgetFiles(entry);
      for (const [path, file] of found)
        triggers.noteFile(entry, path, { stamp: stampOf(file), gone_at: null });
      triggers.change(entry, { root });
    });
  }

  private noteChanges(entry: Entry, known: Map<string, KnownFile>, found: Found): void {
    const { triggers } = this.parts.store;
    const changes = [...known].flatMap(([path, was]): [string, KnownFile][] => {
      const file = found.get(path);
      if (!file) return was.gone_at === null ? [[path, { ...was, gone_at: Date.now() }]] : [];
      const isSame = was.gone_at === null && was.stamp === stampOf(file);
      return isSame || isNew(was, file) ? [] : [[path, { stamp: stampOf(file), gone_at: null }]];
    });
    if (changes.length === 0) return;
    triggers.together(() => {
      for (const [path, file] of changes) {
        const [ours, stored] = [known.get(path), triggers.file(entry, path)];
        // Another host has seen more.
        const isStale = stored && (stored.stamp !== ours?.stamp || stored.gone_at !== ours.gone_at);
        if (!isStale) triggers.noteFile(entry, path, file);
        known.set(path, isStale ? stored : file);
      }
      const before = Date.now() - GONE_KEPT_MS;
      triggers.forgetFiles(entry, before);
      for (const [path, { gone_at }] of known) if (gone_at !== null && gone_at < before) known.delete(path);
    });
  }

  /** Oldest first. A browser makes an empty file long before it has the content. */
  private settled(known: Map<string, KnownFile>, found: Found, most: number): Found {
    const now = performance.now();
    const fresh = [...found].filter(([path, file]) => file.size > 0 && isNew(known.get(path), file));
    this.settling = new Map(
      fresh.map(([path, file]) => {
        const before = this.settling.get(path);
        return [path, before?.stamp === stampOf(file) ? before : { stamp: stampOf(file), since: now }];
      }),
    );
    const ready = fresh.filter(([path]) => now - (this.settling.get(path)?.since ?? now) >= SETTLE_MS);
    return new Map(ready.toSorted(([, a], [, b]) => a.ctime - b.ctime).slice(0, Math.max(0, most)));
  }

  private async fire(entry: Entry, files: Found): Promise<void> {
    const { store, notices } = this.parts;
    const root = entry.document.workspace;
    const { unfinished, runs, running } = await this.jobs.ask('writers', { root, files });
    const ownRun = (runId: string) => {
      const run = attempt(() => store.journal.summary(runId));
      return run?.team_path === entry.team_path ? run : undefined;
    };
    const busySince = Math.min(
      ...running.filter(({ run_id }) => ownRun(run_id)?.status === 'running').map(({ since }) => since),
    );
    const ready = [...files].filter(
      ([path, { ctime }]) => !unfinished.includes(path) && ctime < busySince - SETTLE_MS,
    );
    if (ready.length === 0) return;
    store.triggers.together(() => {
      // It was switched off meanwhile.
      if (store.triggers.get(entry)?.root !== root) return;
      for (const [path, file] of ready) {
        if (!isNew(store.triggers.file(entry, path), file)) continue;
        store.triggers.noteFile(entry, path, { stamp: stampOf(file), gone_at: null });
        if (!runs.get(path)?.some(ownRun))
          store.firings.add({ ...firingOf(this.parts, entry, { path }), path });
      }
    });
    for (const [path] of ready) {
      const stored = store.triggers.file(entry, path);
      if (stored) this.known?.set(path, stored);
    }
    notices.post({ type: 'triggers' });
  }
}
