// Gives a coder a copy of the workspace at its first change, as a step of its task, if another is at work. The copy has
// a record of the versions that it last had in common with the workspace, so a merge is three-way, and can be repeated
// after a kill. The workspace's changes always come into the copy first, so a conflict stands only there.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { derivedId } from '../../../bus/ids';
import { attempt } from '../../../domain/attempt';
import { modeOf } from '../../../domain/features/modes';
import { fail, problem, toProblem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, chainOf, isWithAgent, withAllAsked } from '../../../domain/run/task';
import { isVerifyStep } from '../../../domain/run/verify';
import { subteamOf } from '../../../domain/team/subteams';
import type { RunEvent } from '../../../protocol/events/events';
import type { StepOutcome } from '../../../protocol/events/step';
import { MERGE, OWN_COPY } from '../../../protocol/frames/own-copy';
import { taskCopiesFolder } from '../../../workspace/versions/layout';
import { stepKey } from '../../../workspace/versions/steps';
import { ownAccess } from '../../agents/agent-setup';
import type { Core } from '../../core';
import type { Feature } from '../../feature';
import { openStep } from '../../runs/calls/steps';
import type { Run } from '../../runs/run';
import type { jobs } from './jobs';
import { commandsOf, copyOwnerOf, hasOwnCopy, isCoding, needsOwnCopy, workspaceOf } from './owners';
import type { CopyOrder } from './task-copy';

/** An agent chooses the ids of its requests, so none is used as a folder's name. */
const nameOf = (task: Task): string => derivedId(task.id, OWN_COPY).slice(0, 8);

function answeredBy({ tasks }: RunState, event: RunEvent): Task | undefined {
  if (event.type === 'reply_held') return tasks.get(event.task_id);
  return event.type === 'message' ? tasks.get(event.message.in_reply_to ?? '') : undefined;
}

/** Gives coders who work at once a copy of the workspace each, and merges it when they finish. */
export function ownCopies({
  home,
  store,
  threads,
  agentSetup,
  notices,
}: Pick<Core, 'home' | 'store' | 'threads' | 'agentSetup' | 'notices'>): Feature {
  const thread = threads.own<typeof jobs>('features/own-copies');
  const roots = new WeakMap<Task, Promise<string | undefined>>();

  function orderFor({ id, state }: Run, owner: Task): CopyOrder {
    const keysUpTo = (last: number): string[] =>
      withAllAsked(owner).flatMap((task) =>
        [...task.steps.values()].flatMap((step) =>
          step.outcome && step.seq <= last ? stepKey(task.id, step.id) : [],
        ),
      );
    const steps = [{ run_id: id, keys: keysUpTo(Infinity) }];
    for (let { fork } = state.start, last = Infinity; fork;) {
      last = Math.min(last, fork.seq);
      steps.push({ run_id: fork.run_id, keys: keysUpTo(last) });
      const source: string = fork.run_id;
      fork = attempt(() => store.journal.startOf(source).fork);
    }
    return { run_id: id, name: nameOf(owner), workspace: workspaceOf(state, owner), steps };
  }

  /** Undefined where a first copy cannot be made. The task then shares the workspace. */
  async function make(run: Run, owner: Task): Promise<string | undefined> {
    const at = { task_id: owner.id, step_id: OWN_COPY };
    const isOpen = (): boolean => !owner.steps.get(OWN_COPY)?.outcome;
    const finish = (outcome: StepOutcome): void => run.record({ type: 'step_finished', ...at, outcome });
    try {
      const root = await thread.ask('ensure', orderFor(run, owner));
      if (isOpen()) finish({ kind: 'result', result: root });
      return root;
    } catch (error) {
      if (!isOpen()) throw error;
      const cause = toProblem(error);
      finish({ kind: 'error', problem: cause });
      const message = `${run.state.nameOf(owner.agentId)} shares the workspace with other coders, as it could not have a copy. ${cause.message}`;
      run.record({
        type: 'warning',
        agent_id: owner.agentId,
        task_id: owner.id,
        key: `${OWN_COPY} ${owner.id}`,
        problem: problem('too_large', message),
      });
      return undefined;
    }
  }

  function rootOf(run: Run, owner: Task): Promise<string | undefined> {
    const root = roots.get(owner) ?? make(run, owner);
    roots.set(owner, root);
    return root;
  }

  return {
    commands: {},
    brief: ({ agent }, state, task) =>
      !agent.remote && chainOf(task).some((one) => isCoding(state, one)) && { may_copy: true },
    calls: {
      async place_step(assigned, { step_id, changes }) {
        const { run, task, brief } = assigned;
        const { state } = run;
        const isWork = !isVerifyStep(openStep(assigned, step_id)) && changes;
        if (isWork && !copyOwnerOf(state, task) && needsOwnCopy(state, task))
          run.record({
            type: 'step_started',
            task_id: task.id,
            step_id: OWN_COPY,
            input: { kind: 'tool', name: OWN_COPY, arguments: {}, by_engine: true },
          });
        const owner = !brief.agent.remote && copyOwnerOf(state, task);
        const workspace = owner && (await rootOf(run, owner));
        if (!workspace) return null;
        const { start } = state;
        const inner = subteamOf(start, task.agentId);
        const moved = <Place extends { workspace?: string; copied_from?: string }>(place: Place): Place => ({
          ...place,
          workspace,
          copied_from: place.copied_from ?? place.workspace,
        });
        const place = inner?.workspace
          ? { ...start, subteams: start.subteams?.map((one) => (one === inner ? moved(one) : one)) }
          : moved(start);
        return ownAccess(brief.agent, agentSetup.skillsFor(place, brief.agent)).setup;
      },

      needs_merge: ({ run, task }, { step_id }) => run.playback?.has(task, step_id) ?? hasOwnCopy(task),

      async merge_copy(assigned, { step_id, landing }) {
        const { run, task } = assigned;
        openStep(assigned, step_id);
        if (!hasOwnCopy(task)) fail('bad_input', 'This task has no copy of its own.');
        if (modeOf(run.state) === 'read_only')
          fail('not_permitted', 'This chat is now read only, so nothing was merged.');
        await rootOf(run, task);
        const author = {
          run_id: run.id,
          key: stepKey(task.id, step_id),
          agent_id: task.agentId,
          title: MERGE,
        };
        try {
          // Taken first, as one that ends during the merge may have written behind it.
          const running = commandsOf(run.state, task);
          const result = await thread.ask('merge', { name: nameOf(task), author, landing });
          return running.length > 0 ? { ...result, running } : result;
        } finally {
          notices.post({ type: 'changes', run_id: run.id });
        }
      },
    },

    committed(run, events) {
      for (const event of events) {
        const task = answeredBy(run.state, event);
        // One that stays is deleted with its run.
        if (task?.steps.has(OWN_COPY) && !isWithAgent(task) && commandsOf(run.state, task).length === 0)
          void thread.ask('discard', { run_id: run.id, name: nameOf(task) }).catch(() => {});
      }
    },

    async runsDeleted(runIds) {
      const copied = runIds.filter((id) => existsSync(join(taskCopiesFolder(home), id)));
      return copied.length > 0 ? thread.ask('remove', copied).catch(() => 0) : 0;
    },
  };
}
