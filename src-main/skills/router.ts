import type { FolderSearch } from '../documents/search/folder-search';
import { asText } from '../domain/messages';
import { ProblemError, fail, problem, toProblem } from '../domain/problem';
import type { Preview } from '../protocol/events/approval';
import { MAX } from '../protocol/limits';
import type { SkillCatalog, SkillSetup } from '../protocol/team/skill';
import { boundsOf } from '../workspace/bounds';
import { markRunAsLocal } from '../workspace/versions/local-files';
import type { Teamwork } from './api';
import { type Sources, findSkills } from './catalog/catalog';
import type { Entry, Found } from './catalog/entry';
import { HostPool } from './hosted/host-pool';
import { cancellation } from './hosted/host-process';
import { type Hosted, executeHosted, previewHosted } from './hosted/hosted-call';
import { localOnlyFor } from './local-only';
import type { McpServers } from './mcp/servers';
import { guardedAmong, noteNamedChanges, placesNamed, withFiles } from './named-files';
import type { SkillCall, SkillResult, SkillRunner, SkillRunnerOptions } from './runner';
import { type Sandbox, probeSandbox } from './sandbox/shell';
import { withUndoNote, withVersions } from './versioning';

/** Finds the skill that a call names, and passes the call to whatever runs skills of its kind. */
export class SkillRouter implements SkillRunner {
  private readonly closing = new AbortController();
  private readonly calls = new Map<AbortController, Promise<unknown>>();
  private readonly sources: Sources;
  private servers?: Promise<McpServers>;
  private probe?: Promise<Sandbox>;
  private readonly sandbox = (): Promise<Sandbox> => (this.probe ??= probeSandbox());

  private folderSearch?: Promise<FolderSearch>;
  private readonly search = (): Promise<FolderSearch> =>
    (this.folderSearch ??= import('../documents/search/folder-search').then(
      ({ FolderSearch }) => new FolderSearch(this.options.buildFolder),
    ));

  constructor(private readonly options: SkillRunnerOptions) {
    const { signal } = this.closing;
    this.sources = {
      pool: new HostPool(options, signal),
      mcp: () =>
        (this.servers ??= import('./mcp/servers').then(({ McpServers }) => new McpServers(options, signal))),
    };
  }

  async list(setup: SkillSetup, wanted?: string[]): Promise<SkillCatalog> {
    (await this.servers)?.refresh();
    const { entries, faults } = await findSkills(this.sources, setup, wanted);
    return { skills: entries.map(({ skill }) => skill), faults };
  }

  preview(request: SkillCall): Promise<Preview | undefined> {
    return this.withSkill(request, async ({ skill, loaded }, call) => {
      const bounds = await boundsOf(call.setup);
      const writes = skill.effect !== 'read';
      const places = await placesNamed(bounds, skill, call.arguments);
      // A user's skill or a tool may open what it is told of by itself.
      const localOnly = skill.source === 'builtin' ? undefined : await localOnlyFor(bounds, call);
      for (const place of places) await localOnly?.require(place);
      const named = await guardedAmong(bounds, places, writes);
      if (!writes || (skill.unasked && named.length === 0)) return withFiles(bounds, undefined, named);
      const { own, files } =
        loaded && skill.source !== 'python'
          ? await previewHosted(this.hosted(skill, loaded), call)
          : { own: undefined, files: [] };
      const preview: Preview = own ?? {
        title: `Run ${skill.name}`,
        format: 'json',
        body: JSON.stringify(call.arguments, null, 2),
        scope: `every call of ${skill.name}${skill.server ? ` on ${skill.server}` : ''}, with any arguments`,
        note: `${skill.server ? `The MCP server ${skill.server}` : 'This skill'} runs outside the sandbox.`,
      };
      const whole = withFiles(bounds, await withUndoNote(preview, skill, call), [...files, ...named]);
      return whole?.unprotected ? { ...whole, undoable: undefined } : whole;
    });
  }

  execute(request: SkillCall, team: Teamwork): Promise<SkillResult> {
    return this.withSkill(request, async (entry, call) => {
      if (call.holdsLocalOnly && call.step) await markRunAsLocal(call.setup.data_folder, call.step.run_id);
      await noteNamedChanges(entry.skill, call);
      const outcome = await withVersions(entry.skill, call, team, (others) => this.run(entry, call, others));
      if (asText(outcome.result).length > MAX.resultChars) {
        fail('too_large', `The result of ${call.name} has more than ${MAX.resultChars} characters.`);
      }
      return outcome;
    });
  }

  async close(): Promise<void> {
    const reason = new ProblemError(problem('cancelled', 'Skills have been shut down.'));
    for (const controller of [this.closing, ...this.calls.keys()]) controller.abort(reason);
    await Promise.allSettled([
      this.sources.pool.close(),
      this.servers?.then((servers) => servers.close()),
      ...this.calls.values(),
    ]);
    await (await this.folderSearch)?.close();
  }

  private hosted(skill: Hosted['skill'], loaded: Hosted['loaded']): Hosted {
    return { skill, loaded, pool: this.sources.pool, sandbox: this.sandbox, search: this.search };
  }

  private async run({ skill, loaded, tool }: Entry, call: SkillCall, team: Teamwork): Promise<SkillResult> {
    if (loaded) return executeHosted(this.hosted(skill, loaded), call, team);
    if (skill.server !== undefined && tool !== undefined) {
      return (await this.sources.mcp()).call(skill.server, tool, call);
    }
    const { readSkillMd } = await import('./catalog/skill-md');
    return { result: await readSkillMd(skill.path ?? '', call.arguments.file), files: [] };
  }

  /** Gives `use` a call that also ends when the runner closes, and makes a problem of whatever goes wrong. */
  private async withSkill<T>(
    request: SkillCall,
    use: (entry: Entry, call: SkillCall) => Promise<T>,
  ): Promise<T> {
    const controller = new AbortController();
    const signal = AbortSignal.any([request.signal, controller.signal]);
    const running = this.find({ ...request, signal }).then((entry) => use(entry, { ...request, signal }));
    this.calls.set(controller, running);
    try {
      return await running;
    } catch (error) {
      throw signal.aborted ? cancellation(signal) : new ProblemError(toProblem(error, 'skill_failed'));
    } finally {
      this.calls.delete(controller);
    }
  }

  /** Other calls may be waiting for the same files to load, so an abort leaves the search running. */
  private async find({ name, setup, signal }: SkillCall): Promise<Entry> {
    signal.throwIfAborted();
    const { entries, faults } = await new Promise<Found>((resolve, reject) => {
      signal.addEventListener('abort', reject);
      void findSkills(this.sources, setup, [name])
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', reject));
    });
    const entry = entries.find(({ skill }) => skill.name === name);
    if (entry) return entry;
    throw new ProblemError(faults[0]?.problem ?? problem('skill_missing', `There is no skill "${name}".`));
  }
}
