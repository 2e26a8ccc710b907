import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { isBusy } from './faults';

/** A younger file may be that of a host which is just about to lock it. */
const ABANDONED_AFTER_MS = 60_000;

/**
 * Tells which hosts are alive. Each holds an exclusive lock on a file of its own, which the operating system
 * releases however the process ends. Unlike a process id it cannot be reused, and unlike a lease it does not run
 * out while the machine sleeps. SQLite serves as the portable way to take that lock.
 */
export class Claims {
  readonly hostId = randomUUID();
  private readonly lock: DatabaseSyncInstance;
  private readonly folder: string;

  constructor(home: string) {
    this.folder = join(home, 'hosts');
    this.sweep();
    this.lock = new DatabaseSync(this.fileOf(this.hostId));
    this.lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  }

  isAlive(hostId: string | null): boolean {
    if (hostId === this.hostId) return true;
    if (hostId === null || !existsSync(this.fileOf(hostId))) return false;
    let probe: DatabaseSyncInstance | undefined;
    try {
      probe = new DatabaseSync(this.fileOf(hostId), { readOnly: true, timeout: 0 });
      probe.exec('PRAGMA schema_version');
      return false;
    } catch (error) {
      return isBusy(error);
    } finally {
      probe?.close();
    }
  }

  /** A row's owner counts only while that host is alive. */
  living(hostId: string | null): string | undefined {
    return hostId !== null && this.isAlive(hostId) ? hostId : undefined;
  }

  /** Where other hosts leave commands and answers for that one. */
  folderOf(hostId: string): string {
    return join(this.folder, hostId);
  }

  /** Removes what a dead host left. */
  forget(hostId: string): void {
    rmSync(this.folderOf(hostId), { force: true, recursive: true, maxRetries: 3 });
    rmSync(this.fileOf(hostId), { force: true });
  }

  release(): void {
    this.lock.close();
    this.forget(this.hostId);
  }

  private sweep(): void {
    for (const name of readdirSync(this.folder).filter((one) => one.endsWith('.lock'))) {
      const hostId = basename(name, '.lock');
      const made = statSync(this.fileOf(hostId), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (Date.now() - made > ABANDONED_AFTER_MS && !this.isAlive(hostId)) this.forget(hostId);
    }
  }

  private fileOf(hostId: string): string {
    return join(this.folder, `${hostId}.lock`);
  }
}
