// Adds events to an outline, one at a time and each at the same cost.
//
// `RunState` holds every prompt and result, and is built from the first event on. The timeline must open a run of 100,000
// events at once and in bounded memory, so an outline holds only numbers, and is saved and then continued. Which task
// or step an event opens, ends or belongs to is for `domain/run/meaning.ts` to say.
import { asText, isSuccess } from '../domain/messages';
import { callsIn, textIn } from '../domain/parts';
import { type StepEvent, isStepEvent, roleOf, scopeOf, subjectOf } from '../domain/run/meaning';
import { outerStepOf } from '../domain/run/step-ids';
import { addCall, noUsage } from '../domain/run/usage';
import { takesOver } from '../domain/team/vias';
import type { EventOf, RunEvent } from '../protocol/events/events';
import { FileRef } from '../protocol/hiacp';
import { describeEvent } from './describe';
import { Flag, Kind, type Outline } from './outline';

/** These tools do nothing but send messages, which have rows of their own. */
const QUIET_TOOLS = new Set(['send_collaboration_request', 'handoff', 'delegate_task', 'ask_user']);

/** FNV-1a. */
function hash(text: string): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum;
}

const stepKey = (task: number, stepId: string): string => `${task} ${stepId}`;

function beginRow(outline: Outline, seq: number, kind: number, from?: string, to?: string): void {
  outline.set('kind', seq, kind);
  outline.set('row', seq, seq);
  outline.set('from', seq, outline.intern(from));
  outline.set('to', seq, outline.intern(to));
}

/** Puts a span under the open step that made it, or else under its task. */
function nest(outline: Outline, seq: number, task: number, stepId: string | undefined): void {
  const step = stepId === undefined ? 0 : (outline.data.ids.steps.get(stepKey(task, stepId)) ?? 0);
  const parent = step && !outline.has(step, Flag.quiet) ? step : task;
  outline.set('parent', seq, parent);
  outline.set('previousSibling', seq, outline.get('lastChild', parent));
  outline.set('lastChild', parent, seq);
}

function begin(outline: Outline, span: number, seq: number): void {
  if (!outline.get('begun', span)) outline.set('begun', span, seq);
}

function addMessage(outline: Outline, event: EventOf<'message'>, task: number): void {
  const { seq, message } = event;
  const { ids, counts } = outline.data;
  counts.messages += 1;
  const role = roleOf(message);
  beginRow(outline, seq, role === 'opens' ? Kind.task : Kind.message, message.sender_id, message.receiver_id);
  outline.set('name', seq, outline.intern(message.performative));
  if (!ids.conversations.has(message.conversation_id)) ids.conversations.set(message.conversation_id, seq);
  outline.set('conversation', seq, ids.conversations.get(message.conversation_id) ?? 0);

  if (role === 'opens') {
    ids.tasks.set(message.message_id, seq);
    nest(outline, seq, task, event.step_id);
    outline.set('task', seq, seq);
    outline.set('print', seq, hash(asText(message.content)));
    if (takesOver(event)) outline.mark(seq, Flag.successor);
    if (task && event.step_id === undefined) outline.mark(seq, Flag.routed);
  } else if (role === 'accepts') {
    begin(outline, task, seq);
  } else if (role === 'ends') {
    outline.set('end', task, seq);
    const { result } = message.content;
    const file = typeof result === 'object' ? FileRef.safeParse(result).data : undefined;
    if (file && !outline.data.files.has(file.path)) outline.data.files.set(file.path, task);
    if (isSuccess(message)) return;
    outline.mark(seq, Flag.failed);
    outline.mark(task, Flag.lost);
  }
}

function openStep(outline: Outline, event: StepEvent, task: number): number {
  const { seq, step_id } = event;
  const isTool = event.type === 'step_started' && event.input.kind === 'tool';
  beginRow(outline, seq, isTool ? Kind.tool : Kind.model, outline.word('to', task));
  const outer = outerStepOf(step_id);
  nest(outline, seq, task, outer);
  if (outer !== undefined) outline.mark(seq, Flag.inner);
  const before = outline.get('previousSibling', seq);
  const followsFailure = outline.kind(before) === Kind.model && outline.has(before, Flag.failed | Flag.empty);
  if (!isTool && followsFailure) outline.mark(before, Flag.retried);
  begin(outline, task, seq);
  outline.data.ids.steps.set(stepKey(task, step_id), seq);
  return seq;
}

function startStep(outline: Outline, { seq, input }: EventOf<'step_started'>, step: number): void {
  outline.set('input', step, seq);
  begin(outline, step, seq);
  if (input.kind === 'model') return outline.mark(step, input.shortened ? Flag.shortened : 0);
  outline.set('name', step, outline.intern(input.name));
  if (input.skill) outline.data.counts.skill_calls += 1;
  else if (QUIET_TOOLS.has(input.name)) outline.mark(step, Flag.quiet | Flag.waits);
  else if (input.name === 'check_collaboration_result') outline.mark(step, Flag.waits);
}

function finishStep(outline: Outline, { seq, at, outcome }: EventOf<'step_finished'>, step: number): void {
  outline.set('end', step, seq);
  if (outcome.kind === 'error') return outline.mark(step, Flag.failed);
  if (outcome.kind === 'result')
    return outcome.files?.forEach(({ path }) => outline.data.files.set(path, step));
  const { reply } = outcome;
  if (reply.cut_short) outline.mark(step, Flag.cutShort);
  if (callsIn(reply.parts).length === 0 && textIn(reply.parts).trim() === '') outline.mark(step, Flag.empty);
  const agent = outline.word('from', step);
  const usage = outline.data.usage.get(agent) ?? noUsage();
  addCall(usage, reply, at - outline.at(outline.get('input', step) || step));
  outline.data.usage.set(agent, usage);
}

function addStep(outline: Outline, event: StepEvent, task: number): void {
  const { steps } = outline.data.ids;
  const key = stepKey(task, event.step_id);
  const step = steps.get(key) ?? openStep(outline, event, task);
  outline.set('row', event.seq, step);
  if (event.type === 'step_started') startStep(outline, event, step);
  if (event.type !== 'step_finished') return;
  finishStep(outline, event, step);
  steps.delete(key);
}

function addApproval(outline: Outline, event: EventOf<'approval_requested' | 'approval_resolved'>): void {
  const { seq } = event;
  const { steps, approvals } = outline.data.ids;
  if (event.type === 'approval_requested') {
    const step = steps.get(stepKey(outline.get('task', seq), event.approval.step_id)) ?? 0;
    approvals.set(event.approval.approval_id, seq);
    outline.set('parent', seq, step);
    if (step) outline.mark(step, Flag.asked);
    return outline.set('begun', step, 0);
  }
  const asked = approvals.get(event.approval_id);
  if (asked === undefined) return;
  approvals.delete(event.approval_id);
  const step = outline.get('parent', asked);
  outline.set('end', asked, seq);
  outline.set('parent', seq, step);
  if (step) begin(outline, step, seq);
}

function addRelease(outline: Outline, { seq, message_id }: EventOf<'message_released'>): void {
  const { holds } = outline.data.ids;
  const held = holds.get(message_id);
  if (held === undefined) return;
  holds.delete(message_id);
  outline.set('end', held, seq);
  outline.set('parent', seq, held);
}

export function addEvent(outline: Outline, event: RunEvent): void {
  const { seq } = event;
  if (seq !== outline.length + 1) throw new Error(`Event ${outline.length + 1} of the run is missing.`);
  outline.push(event.at);
  const subject = subjectOf(event);
  const task = subject ? outline.get('task', outline.data.ids[subject[0]].get(subject[1]) ?? 0) : 0;
  const scope = scopeOf(event);
  outline.set('type', seq, outline.intern(event.type));
  outline.set('task', seq, task);
  outline.set('conversation', seq, outline.get('conversation', task));
  outline.mark(seq, scope === 'run' ? Flag.ofRun : scope === 'task' ? Flag.ofTask : 0);

  if (isStepEvent(event)) return addStep(outline, event, task);
  switch (event.type) {
    case 'message':
      return addMessage(outline, event, task);
    case 'approval_requested':
    case 'approval_resolved':
      addApproval(outline, event);
      break;
    case 'message_held':
      outline.data.ids.holds.set(event.message.message_id, seq);
      break;
    case 'message_released':
      addRelease(outline, event);
      break;
    case 'request_timed_out':
      outline.set('givenUp', task, seq);
      break;
    case 'note_written':
      outline.set('name', seq, outline.intern(event.key));
      break;
  }
  const text = describeEvent(event, { asker: outline.word('from', task), agent: outline.word('to', task) });
  if (!text) return;
  beginRow(outline, seq, Kind.other, text.from, text.to);
  if (text.failed) outline.mark(seq, Flag.failed);
}
