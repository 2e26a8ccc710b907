import { z } from 'zod';
import { Decision, type Grant, type OpenApproval } from '../events/approval';
import { CommandId } from '../events/background';
import { Breakpoints } from '../events/debug';
import type { Delta, RunEvent, RunSummary } from '../events/events';
import { Mode } from '../events/mode';
import { ClientChat, StartedBy } from '../events/started-by';
import { Arrived } from '../frames/outside';
import type { FileRef } from '../hiacp';
import { MAX } from '../limits';
import { command, path, run_id, team_path } from './command';

const text = z
  .string()
  .max(MAX.promptChars, `A message may have at most ${MAX.promptChars} characters.`)
  .regex(/\S/, 'The message is empty.');

/** Starting and following runs, and answering what they ask of a person. */
export const RUN_COMMANDS = {
  /** Copies a file into the data folder, for a message of this chat or of a new one. `text` is given for a short text. */
  'chat.attach': command({
    team_path,
    chat_id: z.string().optional(),
    /** As for `run.start`. */
    workspace: path.optional(),
    name: z.string().min(1).max(255),
    source: z.union([z.object({ path }), z.object({ base64: z.string() })]),
  })<{ path: string; text?: string }>(),
  /** The real path of a folder that a chat of the team could work in. Fails, with the reason, for any other. */
  'chat.check_folder': command({ team_path, path })<string>(),
  /** The values that the chat's last run had for its team's inputs. */
  'chat.inputs': command({ chat_id: z.string() })<Record<string, string>>(),
  /** Newest first. */
  'run.list': command({ chat_id: z.string().optional(), limit: z.int().positive().optional() })<
    RunSummary[]
  >(),
  /** The runs of all teams that need something from a person, oldest first. */
  'run.waiting': command({ except_chat: z.string().optional() })<WaitingRun[]>(),
  'run.get': command({ run_id })<RunSummary>(),
  /** The events after sequence number `after`, a page at a time: ask again until none comes. */
  'run.events': command({ run_id, after: z.int().nonnegative() })<RunEvent[]>(),
  /** What the run's open model calls have written so far, for a window that has just loaded. */
  'run.streams': command({ run_id })<Delta[]>(),
  /** The last of what a step's commands have printed, from that place on. Only the host that owns the run has any. */
  'run.output': command({
    run_id,
    task_id: z.string(),
    step_id: z.string(),
    from: z.int().nonnegative().optional(),
  })<{ text: string; to: number }>(),
  /** Stops one of the run's background commands. An event says when it has ended. */
  'run.stop_command': command({ run_id, id: CommandId })(),
  /** Starts a new chat unless `chat_id` is given. `to` is an id or name, by default the lead. */
  'run.start': command({
    team_path,
    prompt: text,
    chat_id: z.string().optional(),
    to: z.string().optional(),
    /** By default that of the chat's last run, and `ask` in a new chat. */
    mode: Mode.optional(),
    /** The folder to work in, in place of the team's. It holds for the chat's later turns. */
    workspace: path.optional(),
    /** Values for the team's inputs. Those of the chat's last run, and then the defaults, fill the gaps. */
    inputs: z.record(z.string(), z.string().max(MAX.promptChars)).optional(),
    /** Skills that need no approval while this host owns the run. `*` is all of them, and `SKILL(PREFIX)` some commands. */
    allow: z.array(z.string()).optional(),
    breakpoints: Breakpoints.optional(),
    mcp_client: z.string().optional(),
    /** An id that was stored before the run, so that a kill cannot lead to a second one. */
    run_id: Arrived.shape.run_id.optional(),
    started_by: StartedBy.optional(),
    client_chat: ClientChat.optional(),
    /** Set by the A2A listener. */
    arrival: Arrived.optional(),
  })<RunSummary>(),
  'run.stop': command({ run_id })(),
  /** It holds from the next skill call on, and settles the open approvals that it decides. */
  'run.set_mode': command({ run_id, mode: Mode })(),
  /** Lets go of a run that this host owns, if it can do nothing more without a person. Says whether it did. */
  'run.pause': command({ run_id })<boolean>(),
  /** Takes over a paused or interrupted run. It keeps its breakpoints unless others are given. */
  'run.resume': command({
    run_id,
    /** Gives a run that has met a limit as much again. Without it, such a run stays as it is. */
    more: z.boolean().optional(),
    allow: z.array(z.string()).optional(),
    breakpoints: Breakpoints.optional(),
  })<RunSummary>(),
  /** Adds a message in mid-run, which the agent reads before its next model call. */
  'run.interject': command({ run_id, text, to: z.string().optional() })(),
  /** Answers an agent's question. A paused or interrupted run records the answer, and stays as it is. */
  'run.answer': command({ run_id, request_id: z.string(), text })(),

  'approval.list': command({})<OpenApproval[]>(),
  /** As for `run.answer`, a run without an owner needs `run.resume` afterwards. */
  'approval.respond': command({
    approval_id: z.string(),
    decision: Decision,
    /** With `supply`, the result. With `deny`, a reason that the model is given. */
    supplied: z.string().optional(),
    /** With `allow-always`: one of the preview's `prefixes`, to cover in place of the exact command. */
    prefix: z.string().optional(),
  })(),
  'grant.list': command({})<Grant[]>(),
  'grant.revoke': command({ grant_id: z.int() })(),
  /** A file that one of the run's steps made, that a message carried or that the user attached, as the run left it if that was `kept`, or else as it is now. */
  'attachment.read': command({ run_id, path })<FileRef & { base64: string; kept: boolean }>(),
  /** Those of a run's files that are still in the workspace, each with its whole path. */
  'attachment.list': command({ run_id })<(FileRef & { real: string })[]>(),
};

/** What a run needs from a person. */
export type Wait = 'approval' | 'question' | 'held' | 'paused' | 'limit';

export interface WaitingRun extends Pick<
  RunSummary,
  'run_id' | 'chat_id' | 'team_path' | 'team_name' | 'prompt'
> {
  wait: Wait;
}
