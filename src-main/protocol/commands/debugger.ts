import { z } from 'zod';
import { Breakpoints, Intervention } from '../events/debug';
import type { RunSummary } from '../events/events';
import type { Comparison } from '../views/comparison';
import type { ForkPreview } from '../views/fork';
import { command, run_id } from './command';

/** Holding messages, and forking and comparing runs. */
export const DEBUGGER_COMMANDS = {
  /** Replaces the run's breakpoints. As for `run.answer`, a run without an owner records these commands, and waits. */
  'debug.breakpoints': command({ run_id, breakpoints: Breakpoints })(),
  /** Holds every message, and lets no model call or skill begin. */
  'debug.pause': command({ run_id })(),
  /** Decides about one held message. */
  'debug.release': command({ run_id, message_id: z.string(), intervention: Intervention })(),
  /** Releases one held message, by default the oldest, and holds the next. */
  'debug.step': command({
    run_id,
    message_id: z.string().optional(),
    intervention: Intervention.optional(),
  })(),
  /** Releases the held messages, but none that came to a breakpoint after event `seen`, and runs on. */
  'debug.continue': command({
    run_id,
    seen: z.int().optional(),
    /** For the held messages that are not to go on unchanged. */
    decisions: z.array(z.object({ message_id: z.string(), intervention: Intervention })).optional(),
  })(),

  /** Starts a new run, in a new chat, from event `seq`: a message is sent again, and a step is made again. */
  'run.fork': command({
    run_id,
    seq: z.int().positive(),
    /** What to do with the message at `seq`. */
    intervention: Intervention.optional(),
    /** Takes the instructions, models and limits that the team's file has now. */
    current_team: z.boolean().optional(),
    /** Gives the fork as much again of each limit that is used up at `seq`. */
    more: z.boolean().optional(),
    allow: z.array(z.string()).optional(),
    breakpoints: Breakpoints.optional(),
  })<RunSummary>(),
  'run.fork_preview': command({ run_id, seq: z.int().positive() })<ForkPreview>(),
  'run.compare': command({ a: run_id, b: run_id })<Comparison>(),
  /** The turns that a fork's chat remembers from the chat that it branched off, oldest first. */
  'chat.inherited': command({ chat_id: z.string() })<RunSummary[]>(),
};
