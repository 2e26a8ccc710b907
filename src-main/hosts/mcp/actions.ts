// The tools that speak to a team, and answer its approvals.
import { z } from 'zod';
import { fail } from '../../domain/problem';
import { Decision } from '../../protocol/events/approval';
import { PLATFORM } from './directory';
import { approvalOf, decisionsOf } from './shapes';
import { ACTS, READS, tool } from './tool';

export const messages_send = tool({
  description:
    'Send a message to a team’s lead. It returns at once: call events_wait with the `cursor` and `session_key` ' +
    'that it gives. While the team works, a message joins its run or answers its question, and "/stop" stops it.',
  annotations: ACTS,
  input: {
    target: z
      .string()
      .describe(
        'A channel’s target, a session_key or "muster:#Team name". Add ":new" for a new conversation',
      ),
    message: z.string().describe('Text or Markdown'),
  },
  async run({ target, message }, { access, client }) {
    if (!target.trim() || !message.trim()) fail('bad_input', 'Both target and message are required.');
    const { team_path, chat_id, ...sent } = await access.send(
      () => access.directory.find(target, { mayOpen: true }),
      message,
      client,
    );
    return {
      success: true,
      platform: PLATFORM,
      chat_id,
      message_id: sent.delivery === 'stopped' ? null : String(sent.cursor),
      session_key: await access.directory.keyOf({ team_path, chat_id }),
      ...sent,
    };
  },
});

export const permissions_list_open = tool({
  description: 'List the approvals that agents wait for, oldest first, each with its exact command or diff.',
  annotations: READS,
  input: {},
  async run(_, { access }) {
    const open = await access.approvals();
    const approvals = await Promise.all(
      open.map(async ({ approval, run }) =>
        approvalOf(approval, run, approval.created_at, await access.directory.keyOf(run)),
      ),
    );
    return { count: approvals.length, approvals };
  },
});

export const permissions_respond = tool({
  description:
    'Answer an approval. Read its preview first: an allowed command or write runs on this machine.',
  annotations: ACTS,
  input: {
    id: z.string().describe('The approval_id'),
    decision: z
      .string()
      .describe('allow-once, allow-always or deny, unless the approval lists other decisions'),
  },
  async run({ id, decision: given }, { access }) {
    const approval_id = id.trim().toLowerCase();
    const { approval } =
      (await access.approvals()).find((open) => open.approval.approval_id.toLowerCase() === approval_id) ??
      fail('not_found', `Approval not found: ${id.slice(0, 200)}.`, {
        hint: 'The user may have answered it already.',
      });
    const choices = decisionsOf(approval);
    const decision = Decision.safeParse(given.trim().toLowerCase()).data;
    if (!decision || !choices.includes(decision))
      fail('bad_input', `Invalid decision. This approval takes one of: ${choices.join(', ')}.`);
    await access.api.call('approval.respond', { approval_id: approval.approval_id, decision });
    await access.resumeIfIdle(approval.run_id);
    return { resolved: true, approval_id: approval.approval_id, decision };
  },
});
