import { z } from 'zod';
import type { Ending } from '../../events/events';
import { Mode } from '../../events/mode';
import type { Problem } from '../../problem';
import type { Trigger, TriggerKind } from '../../team/trigger';
import { command, run_id, team_path } from '../command';

export interface TriggerStatus {
  /** Follows from its schedule, name or glob, so it outlasts a change of the prompt. */
  trigger_id: string;
  /** Changes with anything in it. */
  version: string;
  /** Its place in the team's `triggers`. */
  index: number;
  trigger: Trigger;
  /** Whether the user has switched it on, as it is now. */
  on: boolean;
  /** It was on, and has been changed since. */
  changed: boolean;
  /** A `muster host` runs it. */
  hosted: boolean;
  paused: Problem | null;
  /** Why it cannot fire. */
  fault: Problem | null;
  /** A schedule's next times. */
  next: number[];
  waiting: number;
}

/** One time that a trigger fired. Its run has this id once it has left `waiting`. */
export interface Firing {
  run_id: string;
  team_path: string;
  trigger_id: string;
  kind: TriggerKind;
  source: string;
  /** A folder trigger's file. */
  path: string | null;
  at: number;
  /** When a schedule was due. Null for a run that the user asked for. */
  due_at: number | null;
  state: 'waiting' | 'started' | Ending;
  /** Why its run failed, or why it cannot start yet. */
  error: Problem | null;
  /** Null before the run has started, and once it is deleted. */
  chat_id: string | null;
}

export interface TeamTriggers {
  triggers: TriggerStatus[];
  /** Newest first. */
  history: Firing[];
  /** Whether the app serves the team as a model. */
  serves_model: boolean;
}

/** A team of which this host runs a trigger, or that it serves as a model. */
export interface ServedTeam {
  team_path: string;
  name: string;
  serves_model: boolean;
  webhooks: string[];
  triggers: number;
}

const trigger_id = z.string().min(1);

export const TRIGGER_COMMANDS = {
  'trigger.list': command({ team_path })<TeamTriggers>(),
  /** The app's switch. It fails with `conflict` if the trigger is no longer that `version`. */
  'trigger.switch': command({ team_path, trigger_id, version: z.string(), on: z.boolean() })(),
  /** The app's switch for serving the team as a model. */
  'trigger.serve_model': command({ team_path, on: z.boolean() })(),
  /** Ends a pause. */
  'trigger.resume': command({ team_path, trigger_id })(),
  /** Runs a schedule's prompt now, whether it is on or not. */
  'trigger.run_now': command({ team_path, trigger_id })<Firing>(),
  /** From now on, this host runs the triggers that are switched on. */
  'trigger.restore': command({})(),
  /** From now on, this host runs every trigger of these teams, and serves each as a model. */
  'trigger.host': command({
    team_paths: z.array(team_path),
    allow: z.array(z.string()).optional(),
    mode: Mode.optional(),
  })(),
  'trigger.served': command({})<ServedTeam[]>(),
  /** Fires a webhook. With a `key` that it has had before, gives that firing. */
  'trigger.hook': command({ name: z.string(), body: z.unknown(), key: z.string().optional() })<Firing>(),
  'trigger.firing': command({ run_id })<Firing>(),
  /** Drops a firing that waits, or stops its run. */
  'trigger.cancel': command({ run_id })(),
};
