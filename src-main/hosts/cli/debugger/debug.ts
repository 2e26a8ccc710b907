import { fail } from '../../../domain/problem';
import { readRun } from '../../../domain/run-feed';
import type { RunState } from '../../../domain/run/run-state';
import { describeBreakpoint } from '../../../domain/words/debugger';
import type { Api } from '../../../protocol/api';
import type { Intervention } from '../../../protocol/events/debug';
import { print, printJson } from '../output';
import { byPrefix, findRun } from '../runs/lookup';
import { confirm } from '../runs/respond';
import { breakpointsFrom, describeHalt, heldIn } from './holds';

export const DEBUG_ACTIONS = [
  'show',
  'pause',
  'step',
  'continue',
  'send',
  'answer',
  'drop',
  'break',
] as const;
export type DebugAction = (typeof DEBUG_ACTIONS)[number];

export interface EditOptions {
  text?: string;
  content?: Record<string, unknown>;
  to?: string;
}

export interface DebugOptions extends EditOptions {
  message?: string;
  break?: string[];
  json?: boolean;
}

/** An option that its action would ignore is refused, so that no edit is lost without a word. */
const TAKES: Record<DebugAction, (keyof DebugOptions)[]> = {
  show: ['json'],
  pause: [],
  continue: [],
  step: ['message', 'text', 'content', 'to'],
  send: ['message', 'text', 'content', 'to'],
  answer: ['message', 'text'],
  drop: ['message'],
  break: ['break'],
};

function show(run_id: string, state: RunState, json: boolean | undefined): void {
  const { pace, breakpoints } = state;
  if (json) return printJson({ run_id, pace, breakpoints, held: heldIn(state) });
  const places = breakpoints.map((point) => describeBreakpoint(point, (id) => state.nameOf(id)));
  print(`Breakpoints: ${places.join(', ') || 'none'}`);
  print(state.isHalted() ? describeHalt(state) : 'No message is held.');
}

function interventionOf(action: DebugAction, { text, content, to }: EditOptions): Intervention {
  if (action === 'drop') return { action };
  if (action !== 'answer') return { action: 'send', text, content, to };
  return { action, text: text ?? fail('bad_input', 'Give the answer with --text.') };
}

export async function debugRun(
  api: Api,
  wanted: string,
  action: DebugAction,
  options: DebugOptions,
): Promise<void> {
  const stray = Object.keys(options).find((name) => !TAKES[action].some((taken) => taken === name));
  if (stray) fail('bad_input', `"${action}" takes no --${stray}.`);
  const { run_id } = await findRun(api, wanted);
  const state = await readRun(api, run_id);
  if (action === 'show') return show(run_id, state, options.json);
  if (state.finished)
    fail('run_not_active', `Run ${run_id} has ended.`, { command: `muster fork ${run_id}` });

  const held = heldIn(state);
  const message_id = options.message
    ? byPrefix(held, (one) => one.message_id, options.message, 'held message', `muster debug ${run_id}`)
        .message_id
    : held[0]?.message_id;
  if (action === 'break')
    await api.call('debug.breakpoints', {
      run_id,
      breakpoints: breakpointsFrom(options.break, state.start.team),
    });
  else if (action === 'pause') await api.call('debug.pause', { run_id });
  else if (action === 'continue') await api.call('debug.continue', { run_id, seen: state.lastSeq });
  else if (action === 'step' && Object.keys(options).length === 0)
    await api.call('debug.step', { run_id, message_id });
  else {
    await api.call(action === 'step' ? 'debug.step' : 'debug.release', {
      run_id,
      message_id: message_id ?? fail('not_found', `Run ${run_id} holds no message.`),
      intervention: interventionOf(action, options),
    });
  }
  await confirm(api, run_id);
}
