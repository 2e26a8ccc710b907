// What an agent brings to a task of the files that it met in its earlier tasks, in this run and in the chat's others.
import type { Work } from '../../protocol/events/events';
import type { FileView, SeenFile } from '../../protocol/events/seen';
import { MAX } from '../../protocol/limits';
import type { RunState } from '../run/run-state';
import { type Task, chainOf, isWithAgent } from '../run/task';
import { SeenFiles } from './seen';

/** For the record of a run. A search meets many files in part, and must not push out those that were worked on. */
export function viewsOfRun({ views }: RunState): Work['seen'] {
  return [...views].map(([agent_id, steps]) => {
    const all = steps.flatMap((step) => step.views);
    const kept = all.length > MAX.seenFiles ? all.filter(({ kind }) => kind !== 'part') : all;
    return { agent_id, views: kept.slice(-MAX.seenFiles) };
  });
}

/** `turns` are the records of the chat's earlier runs. A task that runs beside this one counts as somebody else. */
export function filesSeenBefore(state: RunState, task: Task, turns: (Work | undefined)[]): SeenFile[] {
  const { agentId } = task;
  const askers = chainOf(task);
  const views: FileView[] = [
    ...turns.flatMap((work) => work?.seen?.find(({ agent_id }) => agent_id === agentId)?.views ?? []),
    ...(state.views.get(agentId) ?? [])
      .filter((step) => step.seq < task.seq && (!isWithAgent(step.task) || askers.includes(step.task)))
      .flatMap((step) => step.views),
  ];
  const seen = new SeenFiles();
  for (const view of views) seen.add(view);
  return seen.carried();
}
