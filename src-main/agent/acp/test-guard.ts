// An outside coding agent writes files by itself, so a teammate's tests cannot be closed to it. They are put back.
import { join } from 'node:path';
import { attempt } from '../../domain/attempt';
import { isSameVersion } from '../../domain/files/versions';
import type { Brief } from '../../protocol/frames/agent';
import type { FileVersion } from '../../protocol/views/changes';
import type { Bounds } from '../../workspace/bounds';
import { inTurn } from '../../workspace/lock';
import { foldersAbove } from '../../workspace/versions/capture';
import { readContent } from '../../workspace/versions/contents';
import { putVersion } from '../../workspace/versions/restore';
import { type Entry, scanPath, versionOf } from '../../workspace/versions/scan';
import { type Author, changesOf, stepsOf } from '../../workspace/versions/steps';
import { VersionStore } from '../../workspace/versions/store';
import { TEST_FILE } from '../tools/protected-tests';

/** The files that say which tests run, and how. */
const RUNNER_SETTINGS =
  /(^|\/)(conftest\.py|pytest\.ini|(site|user)customize\.py|\.mocharc\.\w+|(jest|vitest)\.config\.\w+|package\.json)$|^(unittest|pytest)(\.py|\/__(init|main)__\.py)$/;
const SCRIPT = /\.[cm]?[jt]s$/;

/** The versions to keep, by path. */
export type KeptTests = Record<string, FileVersion>;

export const testsOfOthers = ({ agent, written_by_others }: Brief): string[] =>
  agent.verify ? written_by_others.filter((path) => TEST_FILE.test(path)) : [];

/** Tests in JavaScript are run in place of any in Python, so where there are none, a first one counts as a setting. */
const isScriptTest = (path: string): boolean => TEST_FILE.test(path) && SCRIPT.test(path);

export function keepTests(tests: string[], entries: Entry[]): KeptTests {
  const scriptTest = entries.find(({ path }) => isScriptTest(path));
  const kept = entries.filter(
    (entry) => tests.includes(entry.path) || RUNNER_SETTINGS.test(entry.path) || entry === scriptTest,
  );
  return Object.fromEntries(kept.map((entry) => [entry.path, versionOf(entry)!]));
}

/** Puts back what the step of `author` has changed of `kept`, and gives those paths. `entries` are a scan of the workspace as it is now. */
export function restoreTests(
  { root, dataFolder }: Bounds,
  author: Author,
  tests: string[],
  kept: KeptTests,
  entries: Entry[],
): Promise<string[]> {
  const hadScriptTests = Object.keys(kept).some(isScriptTest);
  const now = new Map(entries.map((entry) => [entry.path, versionOf(entry)]));
  const guarded = [...new Set([...Object.keys(kept), ...now.keys()])].filter(
    (path) =>
      (tests.includes(path) && path in kept) ||
      RUNNER_SETTINGS.test(path) ||
      (!hadScriptTests && isScriptTest(path)),
  );
  return VersionStore.use(dataFolder, async (store) => {
    const testScript = (version: FileVersion | null): string | undefined =>
      attempt(() => {
        const { pretest, test, posttest } = JSON.parse(String(readContent(store, version?.hash))).scripts;
        return [pretest, test, posttest].join('\n').trim() || undefined;
      });
    // What the user has saved meanwhile stays.
    const steps = stepsOf(store, author.run_id).filter(({ key }) => key === author.key);
    const own = new Set(
      changesOf(store, steps).flatMap(({ path, doubt }) => (doubt === 'other' ? [] : path)),
    );
    const restored: string[] = [];
    for (const path of guarded.filter((one) => own.has(one))) {
      const [found = null, wanted = null] = [now.get(path), kept[path]];
      if (isSameVersion(found, wanted)) continue;
      if (path.endsWith('package.json') && testScript(found) === testScript(wanted)) continue;
      if (foldersAbove(path).some((folder) => scanPath(root, folder)?.kind === 'link'))
        throw new Error(`A folder above ${path} was replaced by a link, so the tests cannot be put back.`);
      await inTurn(dataFolder, join(root, path), () => putVersion(store, root, path, found, wanted));
      restored.push(path);
    }
    return restored;
  });
}
