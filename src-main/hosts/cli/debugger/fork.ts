import { fail } from '../../../domain/problem';
import { eventsOf, readRun, readStart } from '../../../domain/run-feed';
import { RunState } from '../../../domain/run/run-state';
import { counted } from '../../../domain/words/figures';
import type { Api } from '../../../protocol/api';
import type { Intervention } from '../../../protocol/events/debug';
import type { RunEvent } from '../../../protocol/events/events';
import { EFFECT_PLACES, type ForkPreview } from '../../../protocol/views/fork';
import { EXIT, oneLine, print, printJson, printTable, tell } from '../output';
import { RunFollower } from '../runs/follow';
import { findRun } from '../runs/lookup';
import { describeEvent } from '../runs/progress';
import { type ResumeOptions, report } from '../runs/run';
import type { EditOptions } from './debug';
import { breakpointsFrom } from './holds';

export interface ForkOptions extends ResumeOptions, EditOptions {
  at?: string;
  answer?: string;
  drop?: boolean;
  current?: boolean;
  list?: boolean;
  dryRun?: boolean;
}

async function listPoints(api: Api, run_id: string, json: boolean | undefined): Promise<void> {
  const state = await readRun(api, run_id);
  const points: { at: number; what: string }[] = [];
  for await (const event of eventsOf(api, run_id)) {
    const what = (event.type === 'message' || event.type === 'step_started') && describeEvent(event, state);
    if (what) points.push({ at: event.seq, what: oneLine(what) });
  }
  if (json) printJson(points);
  else printTable([['AT', 'MESSAGE OR STEP'], ...points.map(({ at, what }) => [String(at), what])]);
}

/** `at` is an event's number or a message's id. By default it is the run's first message. */
async function pointOf(api: Api, run_id: string, at: string | undefined): Promise<number> {
  // A message's id is longer than any number of an event, but may have digits alone.
  if (at !== undefined && /^[1-9]\d{0,9}$/.test(at)) return Number(at);
  let found: RunEvent | undefined;
  for await (const event of eventsOf(api, run_id)) {
    if (event.type !== 'message' && event.type !== 'message_held') continue;
    if (event.message.message_id === (at ??= event.message.message_id)) found = event;
    // A message that was held counts as it was delivered.
    if (found?.type === 'message') break;
  }
  return (
    found?.seq ??
    fail('not_found', `The run has no event or message "${at}".`, { command: `muster fork ${run_id} --list` })
  );
}

function interventionOf({ text, content, to, answer, drop }: ForkOptions): Intervention | undefined {
  if (drop) return { action: 'drop' };
  if (answer !== undefined) return { action: 'answer', text: answer };
  return (text ?? content ?? to) === undefined ? undefined : { action: 'send', text, content, to };
}

function describePreview(preview: ForkPreview, current: boolean | undefined): string {
  const { point, files, reused, effects, more_effects, changes, reshaped } = preview;
  const undone = Object.entries(EFFECT_PLACES).flatMap(([place, heading]) => {
    const lines = effects.filter((effect) => effect.place === place);
    return lines.length === 0
      ? []
      : [`  ${heading}:`, ...lines.map(({ agent, title }) => `    ${oneLine(`${agent}: ${title}`)}`)];
  });
  return [
    `The fork goes on from ${point}, and reuses ${counted(reused.calls, 'model call')}.`,
    files,
    ...(effects.length > 0
      ? ['Outside its copy, it does not undo these side effects.', ...undone]
      : ['The run had no side effects.']),
    more_effects > 0 && `  And ${more_effects} more.`,
    changes.length > 0 &&
      `${current ? 'It takes' : 'With --current it would take'} these changes: ${changes.join('; ')}.`,
    current && changes.length === 0 && 'The team’s instructions, models and limits have not changed.',
    reshaped && 'The team’s agents, edges or skills have changed. The fork keeps the run’s own.',
  ]
    .filter(Boolean)
    .join('\n');
}

export async function forkRun(api: Api, wanted: string, options: ForkOptions): Promise<number> {
  const { run_id } = await findRun(api, wanted);
  if (options.list) return listPoints(api, run_id, options.json).then(() => EXIT.done);
  const seq = await pointOf(api, run_id, options.at);
  const preview = await api.call('run.fork_preview', { run_id, seq });
  if (options.dryRun) {
    if (options.json) printJson(preview);
    else print(describePreview(preview, options.current));
    return EXIT.done;
  }
  tell(describePreview(preview, options.current));
  const { start } = await readStart(api, run_id);
  const fork = await api.call('run.fork', {
    run_id,
    seq,
    intervention: interventionOf(options),
    current_team: options.current,
    allow: options.allow,
    breakpoints: breakpointsFrom(options.break, start.team),
  });
  tell(`Run ${fork.run_id}`);
  // Progress is shown from where the fork's own events begin.
  const reused: RunEvent[] = [];
  for await (const event of eventsOf(api, fork.run_id)) {
    if (event.seq > (fork.forked_from?.seq ?? 1)) break;
    reused.push(event);
  }
  const state = RunState.from(reused);
  const run = await new RunFollower(api, fork.run_id, state, options.break !== undefined).follow(true);
  const code = report(run, state, options.json);
  if (run.ended_at !== null) tell(`To compare: muster compare ${run_id} ${fork.run_id}`);
  const { copy } = await api.call('changes.list', { run_id: fork.run_id });
  if (copy?.can_apply)
    tell(`Its files are in ${copy.folder}. To bring its changes to ${copy.of}: muster apply ${fork.run_id}`);
  return code;
}
