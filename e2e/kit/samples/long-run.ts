// The events of a run far longer than a test has time to make: a lead that asks four workers at once, round after round.
import { derivedId, replyTo } from '../../../src-main/bus/ids';
import { type Envelope, compose, delegation, failure, inform } from '../../../src-main/domain/messages';
import { message } from '../../../src-main/domain/parts';
import { problem } from '../../../src-main/domain/problem';
import type { EventBody, RunEvent } from '../../../src-main/protocol/events/events';
import type { ToolCall } from '../../../src-main/protocol/team/model';
import type { Team } from '../../../src-main/protocol/team/team';

const WORKERS = ['researcher', 'coder', 'writer', 'tester'];
const FILLER =
  'The quick survey of the sources gives three findings, each of which needs a second look. '.repeat(2);

export const LONG_TEAM: Team = {
  version: 1,
  name: 'Long run',
  lead: 'lead',
  agents: ['lead', ...WORKERS].map((id) => ({ id })),
  edges: WORKERS.map((to) => ({ from: 'lead', to, kind: 'delegate' })),
};

function* modelCall(
  task_id: string,
  step_id: string,
  text: string,
  tool_calls: ToolCall[] = [],
): Generator<EventBody> {
  const added = [message('user', FILLER)];
  const input = {
    model: 'scripted',
    mode: 'native' as const,
    kept: 0,
    added,
    history_turns: 0,
    inbox_read: 0,
  };
  yield { type: 'step_started', task_id, step_id, input: { kind: 'model', ...input } };
  const calls = tool_calls.map((call, at) => ({ type: 'call' as const, id: `${step_id}.${at}`, ...call }));
  const reply = {
    parts: [...message('assistant', text).parts, ...calls],
    input_tokens: 100,
    output_tokens: 10,
  };
  yield { type: 'step_finished', task_id, step_id, outcome: { kind: 'reply', reply } };
}

/** One request from the lead, to its reply. Every thousandth fails. */
function* requestEvents(root: string, step_id: string, worker: string, number: number): Generator<EventBody> {
  const id = derivedId(root, number);
  const task = `Look into item ${number}.`;
  const envelope: Envelope = { message_id: id, conversation_id: id, sender_id: 'lead', receiver_id: worker };
  const request = compose(envelope, delegation(task), Date.now());
  const input = { name: 'send_collaboration_request', arguments: { target_agent_id: worker, task } };
  yield { type: 'step_started', task_id: root, step_id, input: { kind: 'tool', ...input } };
  yield { type: 'message', message: request, via: 'delegate', task_id: root, step_id };
  const accept = replyTo(request, 'accept', { performative: 'ACCEPT', content: {} }, Date.now());
  yield { type: 'message', message: accept, via: 'delegate' };
  const result = `Item ${number} is done. ${FILLER}`;
  yield* modelCall(id, 'm0', result);
  const body =
    number % 1000 === 999 ? failure(problem('task_failed', `Item ${number} is broken.`)) : inform(result);
  yield { type: 'message', message: replyTo(request, 'final', body, Date.now()), via: 'delegate' };
  yield { type: 'step_finished', task_id: root, step_id, outcome: { kind: 'result', result } };
}

function* bodies(runId: string, team_path: string, messages: number): Generator<EventBody> {
  const prompt = `Work through run ${runId}.`;
  const place = { team: LONG_TEAM, team_path, workspace: team_path, default_model: {} };
  yield { type: 'run_started', ...place, chat_id: runId, prompt, to: 'lead' };
  const root = derivedId(runId);
  const envelope = { message_id: root, conversation_id: runId, sender_id: 'user', receiver_id: 'lead' };
  const request = compose(envelope, delegation(prompt), Date.now());
  yield { type: 'message', message: request, via: 'user' };
  for (let round = 0; 2 + round * 3 * WORKERS.length < messages; round++) {
    yield* modelCall(root, `m${round}`, '', [{ name: 'send_collaboration_request', arguments: {} }]);
    const requests = WORKERS.map((worker, at) => [
      ...requestEvents(root, `m${round}.${at}`, worker, round * WORKERS.length + at),
    ]);
    for (let at = 0; requests[0]![at]; at++) for (const events of requests) yield events[at]!;
  }
  yield { type: 'message', message: replyTo(request, 'final', inform('All done.'), Date.now()), via: 'user' };
  yield { type: 'run_finished', status: 'completed', answer: 'All done.', error: null };
}

/** At least `messages` messages, with the steps around them. The run's chat has the run's id. */
export function* longRun(
  runId: string,
  teamPath: string,
  messages: number,
  now: (seq: number) => number,
): Generator<RunEvent> {
  let seq = 0;
  for (const body of bodies(runId, teamPath, messages)) yield { ...body, seq: ++seq, at: now(seq) };
}
