import { createInterface } from 'node:readline/promises';
import { textOf } from '../../../domain/messages';
import { coveredBy, decisionsFor, withPrefix } from '../../../domain/run/approvals';
import type { RunState } from '../../../domain/run/run-state';
import type { Api, Input } from '../../../protocol/api';
import type { Approval } from '../../../protocol/events/approval';
import { askAboutHalt, debugCommand, describeHalt, heldIn } from '../debugger/holds';
import { indent, tell } from '../output';

export interface Question {
  request_id: string;
  agent_id: string;
  text: string;
}

/** Something that a run cannot get past without a person. */
export type Wait = { id: string } & ({ approval: Approval } | { question: Question } | { halted: RunState });

export function questionsOf(state: RunState): Question[] {
  return state
    .openQuestions()
    .map(({ id, request }) => ({ request_id: id, agent_id: request.sender_id, text: textOf(request) }));
}

export function waitsOf(state: RunState): Wait[] {
  const [hold] = state.openHolds;
  return [
    ...(state.isHalted() ? [{ id: hold?.held.message.message_id ?? 'paused', halted: state }] : []),
    ...state.openApprovals().map((approval) => ({ id: approval.approval_id, approval })),
    ...questionsOf(state).map((question) => ({ id: question.request_id, question })),
  ];
}

/** The whole preview: a person must see exactly what they allow. */
export function describeApproval({ kind, skill, preview }: Approval, agentName: string): string {
  const heading =
    kind === 'permission'
      ? `${agentName} asks to use ${skill}: ${preview.title}`
      : `${agentName} was cut off in ${skill}, which may or may not have had its effect: ${preview.title}`;
  const note = preview.note && `${preview.unprotected ? 'Warning: ' : ''}${preview.note}`;
  const until = preview.changed_at === undefined ? '' : ', until an agent changes a file that it may run';
  const scope =
    kind === 'permission' &&
    preview.standing !== 'none' &&
    `allow-always covers ${coveredBy(preview)}${until}.`;
  const prefix = scope && preview.usual_prefix;
  const wider =
    prefix && `With --prefix "${prefix}", it covers ${coveredBy(withPrefix(preview, prefix))}${until}.`;
  return [heading, indent(preview.body), note, scope, wider].filter(Boolean).join('\n');
}

export function approveCommand(approval: Approval): string {
  return `muster approve ${approval.approval_id} ${decisionsFor(approval).join('|')}`;
}

/** The command that settles a wait. */
export function answerCommand(runId: string, wait: Wait): string {
  if ('halted' in wait) return debugCommand(runId, wait.halted);
  return 'approval' in wait ? approveCommand(wait.approval) : `muster answer ${runId} "TEXT"`;
}

export function describeWait(wait: Wait, state: RunState): string {
  if ('halted' in wait) return describeHalt(state);
  if ('approval' in wait) return describeApproval(wait.approval, state.nameOf(wait.approval.agent_id));
  return `${state.nameOf(wait.question.agent_id)} asks you:\n${indent(wait.question.text)}`;
}

/** Reads a line that is not blank. Rejects at the end of input, and when `signal` aborts. */
export async function readLine(prompt: string, signal: AbortSignal): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const ended = new AbortController();
  terminal.once('close', () => ended.abort());
  // While it reads, the terminal hands over Ctrl-C as a key.
  terminal.once('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  try {
    for (;;) {
      const line = await terminal.question(prompt, { signal: AbortSignal.any([signal, ended.signal]) });
      if (line.trim()) return line.trim();
    }
  } finally {
    terminal.close();
  }
}

/** Asks on the terminal, and records the answer. */
export async function askPerson(api: Api, run_id: string, wait: Wait, signal: AbortSignal): Promise<void> {
  if ('halted' in wait) return askAboutHalt(api, run_id, wait.halted, (prompt) => readLine(prompt, signal));
  if ('question' in wait) {
    const text = await readLine('Your answer: ', signal);
    return void (await api.call('run.answer', { run_id, request_id: wait.id, text }));
  }
  const respond = async (answer: Omit<Input<'approval.respond'>, 'approval_id'>): Promise<void> =>
    void (await api.call('approval.respond', { approval_id: wait.id, ...answer }));
  const choices = decisionsFor(wait.approval);
  const prefix = choices.includes('allow-always') ? wait.approval.preview.usual_prefix : undefined;
  const labels = [...choices, ...(prefix ? [`allow-always --prefix "${prefix}"`] : [])];
  const prompt = `${labels.map((choice, index) => `${index + 1}) ${choice}`).join('  ')}: `;
  for (;;) {
    const typed = (await readLine(prompt, signal)).toLowerCase();
    if (prefix && typed === String(labels.length)) return respond({ decision: 'allow-always', prefix });
    const decision = choices.find((choice, index) => typed === choice || typed === String(index + 1));
    if (decision) {
      const supplied = decision === 'supply' ? await readLine('The result to use: ', signal) : undefined;
      return respond({ decision, supplied });
    }
    const numbers = labels.map((_, at) => at + 1);
    tell(`Type ${numbers.slice(0, -1).join(', ')} or ${labels.length}.`);
  }
}

/** What the JSON of a paused run has besides. */
export const waitingIn = (state: RunState) => ({
  approvals: state.openApprovals(),
  questions: questionsOf(state),
  held: heldIn(state),
});
