// A run with its rules and no processes: the test plays every agent.
import { expect } from 'vitest';
import { replyTo } from '../../src-main/bus/ids';
import { compose, delegation, inform } from '../../src-main/domain/messages';
import { RunState } from '../../src-main/domain/run/run-state';
import { type Task, isWithAgent } from '../../src-main/domain/run/task';
import { FEATURE_RULES } from '../../src-main/engine/features/rules';
import { WorkClock } from '../../src-main/engine/runs/rules/clock';
import { conclude } from '../../src-main/engine/runs/rules/settle';
import { Run } from '../../src-main/engine/runs/run';
import type { RunEvent, Via } from '../../src-main/protocol/events/events';
import type { Body } from '../../src-main/protocol/hiacp';
import { Team } from '../../src-main/protocol/team/team';
import { type TeamSketch, teamFrom } from './team-builder';

export function rulesDriver(stored: RunEvent[]) {
  const events = [...stored];
  const journal = { append: (_, more) => events.push(...more) };
  const run = new Run('run', RunState.from(stored), { rules: FEATURE_RULES, journal, observers: [] });
  const { state } = run;
  const clock = new WorkClock(state);
  const ask = (
    task: Task | undefined,
    receiver_id: string,
    via: Via = 'delegate',
    timeout_seconds?: number,
  ) => {
    const id = `request ${state.lastSeq}`;
    const envelope = { message_id: id, conversation_id: id, sender_id: task?.agentId ?? 'user', receiver_id };
    const message = compose(envelope, delegation('Go'), 0);
    run.record({ type: 'message', message, via, task_id: task?.id, step_id: task && id, timeout_seconds });
    return state.tasks.get(id)!;
  };
  const reply = (task: Task, body: Body) =>
    run.record(conclude(state, task, replyTo(task.request, 'final', body, 0)));
  const pass = (seconds: number, served = true) => {
    let due = clock.advance(seconds, () => served, 0);
    for (; due && !state.finished; due = clock.advance(0, () => served, 0)) run.record(due);
  };
  const atWork = () => [...state.openTasks].filter(isWithAgent);
  /** Everyone who has a task answers it, until the run is over. */
  const finish = () => {
    for (let turn = 0; atWork().length > 0; turn++) {
      expect(turn).toBeLessThan(2000);
      reply(atWork().at(-1)!, inform('Revise'));
    }
    run.commit();
    return events;
  };
  return { run, state, clock, events, ask, reply, pass, atWork, finish };
}

export function begin(sketch: TeamSketch) {
  const team = Team.parse(teamFrom(sketch));
  const start = {
    type: 'run_started',
    team,
    team_path: '',
    workspace: '',
    default_model: {},
    chat_id: '',
    prompt: 'Go',
    to: 'a',
  } as const;
  const driver = rulesDriver([{ ...start, seq: 1, at: 0 }]);
  return { ...driver, root: driver.ask(undefined, 'a', 'user') };
}
