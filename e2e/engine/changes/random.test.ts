import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasContent, hashOf } from '../../../src-main/workspace/versions/contents';
import { VersionStore } from '../../../src-main/workspace/versions/store';
import { needs } from '../../kit/system';
import { type Move, sh, startEditingTeam, write } from './editing-team';

const NAMES = ['a', 'b', 'c'];
const name = fc.constantFrom(...NAMES);
const step = fc.record({ kind: fc.constantFrom('write', 'command', 'delete', 'user'), name });
const action = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      steps: fc.array(step, { minLength: 1, maxLength: 3 }),
      killed: fc.option(name, { freq: 2, nil: undefined }),
    }),
  },
  { weight: 1, arbitrary: fc.record({ edit: name }) },
  { weight: 3, arbitrary: fc.record({ undo: fc.nat(2), redo: fc.boolean() }) },
);

type Text = string | undefined;
/** For each file, the versions before and after each of a run's changes that still stand. */
type Chains = Map<string, [Text, Text][]>;

test('after any mix of writes, commands, edits, kills and undos, no version is lost', async () => {
  needs('sh');
  const team = await startEditingTeam();
  let count = 0;
  const seen = { kills: 0, undone: 0, left: 0 };

  async function play(actions: (typeof action extends fc.Arbitrary<infer T> ? T : never)[]) {
    const folder = `case${++count}`;
    const disk = new Map<string, Text>();
    /** All that a run wrote, replaced or deleted. Only what the user replaces unseen may go. */
    const owed = new Set<string>();
    const runs: { run_id: string; chains: Chains }[] = [];
    const fresh = () => `version ${++count}`;
    const files = () => Object.fromEntries(NAMES.map((one) => [one, team.read(`${folder}/${one}`)]));
    for (const one of ['a', 'b']) team.edit(`${folder}/${one}`, disk.set(one, fresh()).get(one)!);

    for (const next of actions) {
      if ('edit' in next) team.edit(`${folder}/${next.edit}`, disk.set(next.edit, fresh()).get(next.edit)!);
      else if ('steps' in next) {
        const chains: Chains = new Map();
        const change = (file: string, text: Text) => {
          if (disk.get(file) !== text)
            chains.set(file, [...(chains.get(file) ?? []), [disk.get(file), text]]);
          for (const version of [disk.get(file), text]) if (version) owed.add(version);
          disk.set(file, text);
        };
        const moves = next.steps.map(({ kind, name: file }): Move | Move[] => {
          const [path, text] = [`${folder}/${file}`, fresh()];
          if (kind === 'user') return (disk.set(file, text), () => team.edit(path, text));
          change(file, kind === 'delete' ? undefined : text);
          if (kind === 'write') return write(path, text);
          return sh(kind === 'delete' ? `rm -f ${path} # ${text}` : `printf '${text}' > ${path}`);
        });
        const [path, text] = [`${folder}/${next.killed}`, fresh()];
        if (next.killed) change(next.killed, text);
        const run_id = await team.begin(
          ...moves,
          next.killed ? sh(`printf '${text}' > ${path}; sleep 60`) : [],
        );
        if (next.killed) {
          await team.appears(path, text);
          process.kill(await team.pidOf('lead'), 'SIGKILL');
          await team.api.call('run.stop', { run_id });
          seen.kills++;
        }
        await team.finish(run_id);
        await team.changes(run_id);
        runs.unshift({ run_id, chains });
      } else if (runs.length > 0) {
        const { run_id, chains } = runs[next.undo % runs.length];
        const before = files();
        const undoable = [...chains].filter(
          ([file, chain]) =>
            chain[0][0] !== chain.at(-1)![1] &&
            chain.every(([, after], at) => after === (chain[at + 1] ? chain[at + 1][0] : disk.get(file))),
        );
        const { done, left } = await team.restore(run_id);
        expect(done).toEqual(undoable.map(([file]) => `${folder}/${file}`).sort());
        expect(files()).toEqual({
          ...before,
          ...Object.fromEntries(undoable.map(([file, chain]) => [file, chain[0][0]])),
        });
        seen.undone += done.length;
        seen.left += Object.keys(left).length;
        if (next.redo && done.length > 0) await team.restore(run_id, { action: 'redo' });
        else
          for (const [file, chain] of undoable) {
            disk.set(file, chain[0][0]);
            chains.delete(file);
          }
      }
      expect(files()).toEqual(Object.fromEntries(disk));
      const lost = await VersionStore.use(team.home, (store) =>
        [...owed].filter((text) => !hasContent(store, hashOf(Buffer.from(text)))),
      );
      expect(lost).toEqual([]);
    }
    rmSync(team.at(folder), { recursive: true });
  }

  await fc.assert(fc.asyncProperty(fc.array(action, { minLength: 8, maxLength: 10 }), play), {
    seed: Number(process.env.MUSTER_SEED ?? 13),
    numRuns: Number(process.env.MUSTER_CASES ?? 3),
    endOnFailure: true,
  });
  expect(Object.values(seen)).not.toContain(0);
});
