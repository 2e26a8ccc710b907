// Which skill calls can change a user's files behind Muster's back, and how their changes are kept for undo.
import { setTimeout as sleep } from 'node:timers/promises';
import { toProblem } from '../domain/problem';
import type { Preview } from '../protocol/events/approval';
import { type SkillInfo, WEB_SKILLS } from '../protocol/team/skill';
import { boundsOf } from '../workspace/bounds';
import { MAX_FIRST_LISTING, keepBaseline } from '../workspace/versions/capture';
import { type Author, stepKey } from '../workspace/versions/steps';
import { VersionStore } from '../workspace/versions/store';
import { describeUncaptured } from '../workspace/versions/uncaptured';
import { ChangeWatch } from '../workspace/versions/watch';
import type { Teamwork } from './api';
import type { SkillCall } from './runner';

/** A run that only reads gets no baseline of more files than this. */
const MAX_ENTRIES_FOR_READING = 25_000;
/** A large workspace is listed once the call's result is on its way, while the model reads that. */
const RESULT_FIRST_MS = 50;

/** A call outside any run is recorded too, so that its changes are credited to no other. */
export function authorOf({ name, agentId, step }: SkillCall): Author {
  const key = step ? stepKey(step.task_id, step.step_id) : '';
  return { run_id: step?.run_id ?? '', key, agent_id: agentId, title: name };
}

/** It is a program on this machine that may write files by itself. */
function writesDirectly({ source, effect, server = '' }: SkillInfo, { setup }: SkillCall): boolean {
  if (effect === 'read') return false;
  return source === 'mcp'
    ? 'command' in (setup.mcp_servers[server] ?? {})
    : source === 'module' || source === 'python';
}

const isTooLarge = (error: unknown): boolean => toProblem(error).code === 'too_large';

/** The team, with each wait for it left out of the watch. */
function unwatched(team: Teamwork, watch: ChangeWatch): Teamwork {
  return new Proxy(team, {
    get:
      (_, name: keyof Teamwork) =>
      (...given: unknown[]) =>
        watch.excluding(Reflect.apply(team[name], team, given)),
  });
}

/** Built-in skills record their own writes and commands. Here a run's first use of files also gets its baseline. */
export async function withVersions<T>(
  skill: SkillInfo,
  call: SkillCall,
  team: Teamwork,
  work: (team: Teamwork) => Promise<T>,
): Promise<T> {
  const author = authorOf(call);
  if (writesDirectly(skill, call)) {
    let begun = false;
    const begin = (watch: ChangeWatch): Promise<T> => {
      begun = true;
      return work(unwatched(team, watch));
    };
    return ChangeWatch.over(await boundsOf(call.setup), author, 'skill', call.signal, begin).catch(
      (error: unknown) => {
        // Its approval has said that nothing is kept of such a workspace.
        if (begun || !isTooLarge(error)) throw error;
        return work(team);
      },
    );
  }
  const mayRead = skill.effect === 'read' && skill.source !== 'skill_md' && !WEB_SKILLS.includes(skill.name);
  if (!mayRead || !call.step) return work(team);
  const { root, dataFolder } = await boundsOf(call.setup);
  // Only a fork would miss it, and says so. A full disk must not keep an agent from reading.
  const keep = (most: number): Promise<boolean> =>
    VersionStore.use(dataFolder, (store) => keepBaseline(store, root, author.run_id, most)).catch(() => true);
  if (await keep(MAX_FIRST_LISTING)) return work(team);
  return work(team).finally(() => void sleep(RESULT_FIRST_MS).then(() => keep(MAX_ENTRIES_FOR_READING)));
}

/** Adds to an approval what an undo of the call could not take back. */
export async function withUndoNote(preview: Preview, skill: SkillInfo, call: SkillCall): Promise<Preview> {
  if (preview.format !== 'command' && !writesDirectly(skill, call)) return preview;
  const undo = await describeUncaptured(await boundsOf(call.setup)).catch((error: unknown) => {
    if (!isTooLarge(error)) throw error;
    return { note: 'The workspace has too many files for this to be undone.', keepsAll: false };
  });
  return {
    ...preview,
    note: preview.note ? `${preview.note} ${undo.note}` : undo.note,
    ...(!undo.keepsAll && { undoable: undefined }),
  };
}
