import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import pLimit from 'p-limit';
import { z } from 'zod';
import { fail, problem, toProblem } from '../../domain/problem';
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import type { SkillInfo } from '../../protocol/team/skill';
import { Definition, checked } from '../catalog/definition';
import { type Stamp, extend, isCurrent } from '../catalog/stamp';
import type { SkillRunnerOptions } from '../runner';
import type { Isolation } from '../sandbox/isolated';
import { TimeLimit } from '../time-limit';
import type { CallMessage } from './host-messages';
import { type Origin, type Serve, type SkillHost, startHost } from './host-process';

const LOAD_SECONDS = 20;
const LOADS_AT_ONCE = 4;
const MAX_IDLE = 8;
const IDLE_MS = 300_000;
/** A fault may be mended where no stamp sees it, as by installing a package. A hang is slow to try again. */
const RETRY_MS = { fault: 10_000, hang: 300_000 };

export interface Loadable extends Origin {
  /** Code beside it that it may import without its host noticing, or before it fails. */
  neighbours: string[];
}

/** What one version of an origin holds. */
export interface Loaded {
  origin: Loadable;
  skills: SkillInfo[];
  problem?: Problem;
  stamp: Stamp;
  expires: number;
}

/** Starts hosts, keeps a few idle for the next call, and remembers what each file held until it changes. */
export class HostPool {
  private readonly loads = new Map<string | undefined, Promise<Loaded>>();
  private readonly hosts = new Set<SkillHost>();
  private readonly idle = new Map<SkillHost, { loaded: Loaded; isolated?: boolean; timer: NodeJS.Timeout }>();
  private readonly queue = pLimit(LOADS_AT_ONCE);

  constructor(
    private readonly options: SkillRunnerOptions,
    private readonly closed: AbortSignal,
  ) {}

  async describe(origin: Loadable, setup: Isolation): Promise<Loaded> {
    const known = this.loads.get(origin.path);
    const loaded = await known;
    if (loaded && loaded.expires > Date.now() && (await isCurrent(loaded.stamp))) {
      const gained = loaded.problem && origin.neighbours.length > loaded.origin.neighbours.length;
      if (!gained) return loaded;
    }
    const newer = this.loads.get(origin.path);
    if (newer && newer !== known) return newer;
    for (const [host, rest] of this.idle) if (rest.loaded === loaded) void this.end(host);
    const loading = this.queue(() => this.load(origin, setup));
    this.loads.set(origin.path, loading);
    return loading;
  }

  async call(
    loaded: Loaded,
    setup: Isolation,
    message: CallMessage,
    signal: AbortSignal,
    serve: Serve,
  ): Promise<unknown> {
    const began = Date.now();
    const host = this.takeIdle(loaded, setup) ?? (await this.start(loaded.origin, setup, signal)).host;
    try {
      return await host.request(message, signal, serve);
    } finally {
      await extend(loaded.stamp, host.imports, began);
      this.keepIdle(host, loaded, setup);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.hosts].map((host) => this.end(host)));
  }

  private async load(origin: Loadable, setup: Isolation): Promise<Loaded> {
    const { source, path, neighbours } = origin;
    const stamp = await extend(new Map(), path ? [path] : []);
    const wide = await extend(new Map(stamp), neighbours);
    const began = Date.now();
    try {
      const { value, imports } = await this.list(origin, setup);
      const skills = z
        .array(z.unknown())
        .parse(value)
        .map((skill) => ({
          ...checked(Definition, skill, 'The skill is not valid', 'bad_input'),
          source,
          path,
        }));
      // Node itself loads plain JavaScript, and does not tell which files.
      for (const [file, version] of wide)
        if (source === 'module' && file.endsWith('js')) stamp.set(file, version);
      return { origin, skills, stamp: await extend(stamp, imports, began), expires: Infinity };
    } catch (error) {
      const cause = toProblem(error);
      const hung = cause.code === 'timeout';
      const message = `${path ? basename(path) : 'The built-in skills'} could not be loaded. ${cause.message}`;
      return {
        origin,
        skills: [],
        problem: { ...cause, code: 'skill_load_failed', message },
        stamp: hung ? stamp : wide,
        expires: Date.now() + (hung ? RETRY_MS.hang : RETRY_MS.fault),
      };
    }
  }

  /** What an origin says of its skills, and the user's files that it read. */
  private async list(origin: Origin, setup: Isolation): Promise<{ value: unknown; imports: string[] }> {
    if (origin.source === 'builtin') {
      const entry = pathToFileURL(join(this.options.buildFolder, 'built-in-skills.js')).href;
      const { BUILT_IN } = (await import(/* @vite-ignore */ entry)) as { BUILT_IN: unknown };
      return { value: BUILT_IN, imports: [] };
    }
    const { host, value } = await this.start(origin, setup, this.closed);
    // Most files are only listed, and a process for each would add up.
    await this.end(host);
    return { value, imports: host.imports };
  }

  private async start(
    origin: Origin,
    setup: Isolation,
    signal: AbortSignal,
  ): Promise<{ host: SkillHost; value: unknown }> {
    if (this.closed.aborted) fail('cancelled', 'Skills have been shut down.');
    const cache = join(setup.data_folder, 'cache', 'skills');
    const seconds = this.options.loadSeconds ?? LOAD_SECONDS;
    const host = await startHost(origin, cache, setup, this.options);
    this.hosts.add(host);
    const limit = new TimeLimit(
      seconds,
      problem('timeout', `It was still loading after ${seconds} seconds.`),
    );
    try {
      const message = { type: 'load', path: origin.path, cache, max_chars: MAX.resultChars } as const;
      return { host, value: await host.request(message, AbortSignal.any([signal, limit.signal])) };
    } catch (error) {
      await this.end(host);
      throw error;
    } finally {
      limit.stop();
    }
  }

  private takeIdle(loaded: Loaded, { isolated }: Isolation): SkillHost | undefined {
    const [host] =
      [...this.idle].findLast(
        ([idle, rest]) =>
          rest.loaded === loaded && rest.isolated === isolated && idle.alive && !idle.lingering,
      ) ?? [];
    if (host) this.dropFromIdle(host);
    return host;
  }

  private keepIdle(host: SkillHost, loaded: Loaded, { isolated }: Isolation): void {
    if (!host.alive || this.closed.aborted) return void this.end(host);
    this.idle.set(host, { loaded, isolated, timer: setTimeout(() => void this.end(host), IDLE_MS).unref() });
    const [oldest] = this.idle.keys();
    if (oldest && this.idle.size > MAX_IDLE) void this.end(oldest);
  }

  private dropFromIdle(host: SkillHost): void {
    clearTimeout(this.idle.get(host)?.timer);
    this.idle.delete(host);
  }

  private async end(host: SkillHost): Promise<void> {
    this.dropFromIdle(host);
    await host.end();
    this.hosts.delete(host);
  }
}
