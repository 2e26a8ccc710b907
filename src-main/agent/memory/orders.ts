// A constrained model is not shown the memory's tools, so a plain order is carried out without it.
import { noteMeant, ordersIn } from '../../domain/features/memory/orders';
import { splitMessage } from '../../domain/files/attached';
import { describeProblem } from '../../domain/problem';
import { REMEMBER } from '../../protocol/events/memory';
import { USER } from '../../protocol/hiacp';
import { capabilitiesOf } from '../model/capabilities';
import type { Answer, TaskParts } from '../strategies/strategy';

/** A task that has begun goes on as it began, whatever its model is now. */
async function isConstrained({ connection }: TaskParts): Promise<boolean> {
  if (connection.brief.steps.length > 0) return connection.recorded('k0') !== undefined;
  return (await capabilitiesOf(connection)).toolMode === 'constrained';
}

/** Gives the answer, unless the message asks for more. */
export async function followMemoryOrders(task: TaskParts): Promise<Answer | undefined> {
  const { connection, assignment, toolbox, conversation } = task;
  const { memory } = connection.brief;
  if (!memory || memory.read_only || connection.request.sender_id !== USER) return undefined;
  const { words, files } = splitMessage(assignment.task);
  const { orders, saysMore } = ordersIn(words);
  const calls = orders.flatMap(({ tool: name, text }) => {
    const id = noteMeant(text, memory.notes)?.id;
    const given = name === REMEMBER ? { text } : id && { id };
    return given && !toolbox.skill(name).ok ? [{ name, arguments: given, text }] : [];
  });
  if (calls.length === 0 || !(await isConstrained(task))) return undefined;

  const said: string[] = [];
  for (const [at, { text, ...call }] of calls.entries()) {
    const outcome = await toolbox.run(`k${at}`, call);
    toolbox.withdraw(call.name);
    const done = call.name === REMEMBER ? `Noted: ${text}` : 'That note is deleted.';
    if (outcome.kind === 'error') await connection.warn(outcome.problem.code, outcome.problem.message);
    said.push(
      outcome.kind === 'error' ? `My memory is unchanged. ${describeProblem(outcome.problem)}` : done,
    );
  }
  if (saysMore || files.length > 0 || calls.length < orders.length) return undefined;
  const text = said.join('\n\n');
  conversation.transcript.said(text);
  return { text, byMuster: true };
}
