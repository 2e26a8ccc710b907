// The tool that runs a team and returns its answer.
import { z } from 'zod';
import { privateTextOf } from '../../domain/features/private-text';
import { describeProblem, fail } from '../../domain/problem';
import { RunFeed, readRun } from '../../domain/run-feed';
import type { RunState } from '../../domain/run/run-state';
import { waitOf } from '../../domain/run/waits';
import type { RunSummary } from '../../protocol/events/events';
import { LOCAL_ONLY } from '../../protocol/events/private-text';
import { oneLine } from '../cli/output';
import { describeEvent } from '../cli/runs/progress';
import { detailsOf } from '../../engine/runs/result';
import { questionsOf } from '../cli/runs/waits';
import { type ChatAddress, newChat } from './directory';
import { approvalOf } from './shapes';
import type { TeamAccess } from './team-access';
import { ACTS, type Call, clamped, optional, optionalText, tool } from './tool';

/** A client may give up on a call that is silent, as it is while a model works on a long reply. */
const QUIET_MS = 10_000;
const PROGRESS_CHARS = 200;

const NEXT = {
  running: 'The team is still at work. Call team_run with this run_id to wait on.',
  approval: 'Answer with permissions_respond, then call team_run with this run_id.',
  question: 'Call team_run with this session_key, and the answer as the prompt.',
  limit: 'The run has met a limit, and only the user can give it more. Call team_run with this run_id later.',
  held: 'The user has halted the run in the debugger. Call team_run with this run_id later.',
};

async function chatFor({ directory }: TeamAccess, team?: string, key?: string): Promise<ChatAddress> {
  if (key) return directory.find(key, { mayOpen: true });
  return newChat(team ? (await directory.find(team)).team_path : (await directory.soleTeam()).path);
}

/** A run outside what this server offers reads as one that does not exist. */
async function offeredRun({ api, directory }: TeamAccess, run_id: string): Promise<string> {
  const run = await api.call('run.get', { run_id }).catch(() => undefined);
  const found = run && (await directory.find(await directory.keyOf(run)).catch(() => undefined));
  return found ? run_id : fail('not_found', `There is no run "${run_id.slice(0, 200)}".`);
}

/** A run that the user began may have read such a file. */
function refuseLocalOnly(state: RunState): void {
  if (privateTextOf(state).has(LOCAL_ONLY))
    fail('local_only', 'That run has read a local-only file, so only the user can see it.');
}

/** Follows the run until it ends, needs someone or has no host, or the call is over. */
async function follow(call: Call, run_id: string, state: RunState, deadline: number): Promise<RunSummary> {
  const { access, signal } = call;
  const feed = new RunFeed(access.api, run_id, state, signal);
  let toldAt = 0;
  const report = (text: string): void => {
    toldAt = performance.now();
    call.progress(oneLine(text, PROGRESS_CHARS));
  };
  try {
    report(`${state.start.team.name} has run ${run_id}.`);
    for (;;) {
      const run = await access.api.call('run.get', { run_id });
      for await (const event of feed.catchUp()) {
        refuseLocalOnly(state);
        const text = describeEvent(event, state);
        if (text) report(text);
      }
      if (state.finished) return await access.api.call('run.get', { run_id });
      if (run.status !== 'running' || waitOf(state) || signal.aborted || performance.now() >= deadline)
        return run;
      if (performance.now() - toldAt > QUIET_MS) report('Still at work.');
      await feed.changed(deadline - performance.now());
    }
  } finally {
    feed.close();
  }
}

async function resultOf(access: TeamAccess, run: RunSummary, state: RunState): Promise<object> {
  const { run_id, status, answer, error } = run;
  const result = {
    status,
    answer,
    ...(error && { error: describeProblem(error), code: error.code }),
    ...detailsOf(state),
    run_id,
  };
  const session_key = await access.directory.keyOf(run);
  if (run.ended_at !== null) {
    const files = (await access.api.call('attachment.list', { run_id })).map(({ real }) => real);
    return { ...result, session_key, files };
  }
  const wait = waitOf(state);
  if (!wait) return { ...result, session_key, next: NEXT.running };
  const approvals = (await access.approvals())
    .filter(({ approval }) => approval.run_id === run_id)
    .map(({ approval }) => approvalOf(approval, run, approval.created_at, session_key));
  const next = NEXT[wait === 'paused' ? 'held' : wait];
  return { ...result, status: 'waiting', session_key, approvals, questions: questionsOf(state), next };
}

export const team_run = tool({
  description:
    'Give a team a task, wait, and get its answer and the files that it made. If the status is "running" or ' +
    '"waiting", the run goes on, and `next` says what to do.',
  annotations: ACTS,
  input: {
    prompt: optionalText('The task. Leave it out only with run_id'),
    team: optionalText('A name or target from channels_list. Not needed if there is one team'),
    inputs: optional(z.record(z.string(), z.string()), 'By name, if the team needs such values'),
    session_key: optionalText('Goes on with this conversation, in place of a new one'),
    run_id: optionalText('Waits on for a run that an earlier call returned'),
    // Many clients give up on a call after 60 seconds.
    timeout_ms: clamped('How long to wait, up to 3600000. The run outlasts it', 50_000, 0, 3_600_000),
  },
  async run({ prompt, team, inputs, session_key, run_id: known, timeout_ms }, call) {
    const { access } = call;
    const deadline = performance.now() + timeout_ms;
    if (!prompt === !known) fail('bad_input', 'Give either a prompt, or the run_id of a run to wait for.');
    const sent =
      prompt && (await access.send(() => chatFor(access, team, session_key), prompt, call.client, inputs));
    const run_id = sent ? sent.run_id : await offeredRun(access, known?.trim() ?? '');
    const state = await readRun(access.api, run_id);
    refuseLocalOnly(state);
    if (!waitOf(state)) await access.resumeIfIdle(run_id);
    const run = await follow(call, run_id, state, deadline);
    // A run that the user began is not a client's to give up.
    if (call.signal.aborted && !access.closing && run.mcp_client)
      await access.api.call('run.stop', { run_id });
    return resultOf(access, run, state);
  },
});
