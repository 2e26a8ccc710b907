import { lstatSync, readFileSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Input } from '../../../src-main/protocol/api';
import { startTeam } from '../../kit/engine-driver';
import { type ModelCall, type ToolCall, call } from '../../kit/scripted-model';
import type { TeamSketch } from '../../kit/team-builder';

/** A function is what the user does at that moment. */
export type Move = ToolCall | ((asked: ModelCall) => unknown);

export const sh = (command: string): Move => call('run_command', { command });
/** An agent may replace only a file that it has read. */
export const write = (path: string, content: string): Move[] => [
  call('read_document', { path }),
  call('write_file', { path, content }),
];

/** Every file, link and folder, as a text that holds its mode and content. */
export function treeOf(folder: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(folder).flatMap((name) => {
    const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
    const mode = (stats.mode & 0o777).toString(8);
    if (stats.isSymbolicLink()) return [[prefix + name, `-> ${readlinkSync(path)}`]];
    if (stats.isFile()) return [[prefix + name, `${mode} ${readFileSync(path, 'latin1')}`]];
    return [[`${prefix}${name}/`, mode], ...Object.entries(treeOf(path, `${prefix}${name}/`))];
  });
  return Object.fromEntries(entries);
}

/** One agent, which makes the moves that its request stands for. `files` are relative to the team's folder. */
export async function startEditingTeam(files: Record<string, string> = {}, sketch: Partial<TeamSketch> = {}) {
  const plans = new Map<string, Move[]>();
  const team = await startTeam(
    { agents: [{ id: 'lead', skills: ['read_document', 'write_file', 'run_command'] }], ...sketch },
    async (asked) => {
      let made = 0;
      for (const move of plans.get(asked.task) ?? []) {
        if (typeof move !== 'function' && made++ === asked.results.length) return [move];
        if (typeof move === 'function' && made === asked.results.length) await move(asked);
      }
      return 'Done';
    },
    { files: { 'work/.keep': '', ...files }, engine: { timings: { maxBackOffMs: 100 } } },
  );
  const { api } = team;
  await api.call('team.activate', { path: team.path });
  /** Gives the request that stands for these moves. */
  const plan = (...moves: (Move | Move[])[]) => {
    const prompt = `Plan ${plans.size + 1}`;
    plans.set(prompt, moves.flat());
    return prompt;
  };
  const begin = (...moves: (Move | Move[])[]) => team.start(plan(...moves), { allow: ['*'] });
  const at = (path: string) => join(team.workspace, path);
  const read = (path: string, folder = team.workspace) => {
    try {
      return readFileSync(join(folder, path), 'utf8');
    } catch {
      return undefined;
    }
  };
  return {
    ...team,
    plan,
    begin,
    at,
    read,
    edit: (path: string, text: string) => team.write(`work/${path}`, text),
    appears: (path: string, text: string) => expect.poll(() => read(path)).toBe(text),
    play: async (...moves: (Move | Move[])[]) => team.finish(await begin(...moves)),
    changes: async (run_id: string) =>
      (await api.call('changes.list', { run_id })).files.map(({ change, path }) => `${change} ${path}`),
    /** Gives the paths that were changed, and the reasons for those that were left. It holds the preview to the same. */
    async restore(run_id: string, request: Partial<Input<'changes.restore'>> = {}) {
      const ask = async (dry_run: boolean) => {
        const { done, left } = await api.call('changes.restore', {
          run_id,
          action: 'undo',
          ...request,
          dry_run,
        });
        return {
          done: done.map(({ path }) => path),
          left: Object.fromEntries(left.map(({ path, reason }) => [path, reason])),
        };
      };
      const before = treeOf(team.workspace);
      const preview = await ask(true);
      expect(treeOf(team.workspace)).toEqual(before);
      const outcome = await ask(false);
      expect(outcome).toEqual(preview);
      return outcome;
    },
  };
}
