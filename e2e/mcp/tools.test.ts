import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { cliDriver, cliWithTeam } from '../kit/cli-driver';
import { connect, overStdio } from '../kit/clients/mcp';
import { WRITERS, savingNote } from '../kit/samples/delegating-pair';
import { call, gate, hang } from '../kit/scripted-model';
import { needs } from '../kit/system';

const ISO = expect.stringMatching(/^\d{4}-.+Z$/);

test('on a clean install, the printed configuration leads to Hermes’ tools and a team that answers', async () => {
  const cli = cliDriver();
  const { muster } = JSON.parse((await cli.muster('mcp', 'config', 'Cursor')).stdout).mcpServers;
  const { client, use, endOf } = await connect(new StdioClientTransport(muster));

  const { tools } = await client.listTools();
  const signatures = tools.map(({ name, inputSchema: { properties = {}, required = [] } }) => {
    const each = Object.entries<any>(properties).map(([key, { type, default: given }]) =>
      required.includes(key) ? key : type === 'integer' ? `${key}=${given}` : `${key}?`,
    );
    return `${name}(${each.join(', ')})`;
  });
  expect(signatures.toSorted()).toEqual([
    'attachments_fetch(session_key, message_id)',
    'channels_list(platform?)',
    'conversation_get(session_key)',
    'conversations_list(platform?, limit=50, search?)',
    'events_poll(after_cursor=0, session_key?, limit=20)',
    'events_wait(after_cursor=0, session_key?, timeout_ms=30000)',
    'messages_read(session_key, limit=50)',
    'messages_send(target, message)',
    'permissions_list_open()',
    'permissions_respond(id, decision)',
    'team_run(prompt?, team?, inputs?, session_key?, run_id?, timeout_ms=50000)',
  ]);

  const [channels, conversations] = await Promise.all([use('channels_list'), use('conversations_list')]);
  const name = 'Ask the Muster docs';
  const session_key = conversations.conversations[0].session_key;
  const place = { platform: 'muster', chat_type: 'dm' };
  expect(channels).toEqual({ count: 1, channels: [{ target: session_key, name, ...place }] });
  const listed = {
    session_key,
    session_id: expect.any(String),
    display_name: name,
    chat_name: name,
    ...place,
  };
  expect(conversations).toEqual({
    count: 1,
    conversations: [{ ...listed, user_name: 'user', updated_at: ISO }],
  });
  expect(await use('conversation_get', { session_key })).toMatchObject({
    ...listed,
    chat_id: expect.any(String),
    thread_id: null,
    created_at: ISO,
    total_tokens: 0,
  });
  expect(await use('messages_read', { session_key })).toEqual({
    session_key,
    count: 0,
    total_in_session: 0,
    messages: [],
  });
  expect(await use('events_poll', { after_cursor: 1e18 })).toEqual({ events: [], next_cursor: 1e18 });
  expect(await use('events_wait', { timeout_ms: -5 })).toEqual({ event: null, reason: 'timeout' });

  const sent = await use('messages_send', {
    target: session_key,
    message: 'How do I resume an interrupted run?',
  });
  expect(await endOf(sent)).toMatchObject({
    status: 'completed',
    content: expect.stringContaining('resume'),
  });

  const count = async (filter: Record<string, unknown>) => (await use('conversations_list', filter)).count;
  expect(await count({ platform: 'MUSTER', search: 'muster DOCS', limit: 0 })).toBe(1);
  expect(await count({ platform: null, limit: '9999' })).toBe(1);
  expect(await count({ platform: 'telegram' })).toBe(0);
  expect(await count({ search: 'no such' })).toBe(0);
  for (const [tool, args, error] of [
    ['conversation_get', { session_key: 'muster:nobody' }, `The teams are: ${session_key}`],
    ['messages_read', { session_key: `${session_key}:new` }, 'Conversation not found'],
    ['attachments_fetch', { session_key, message_id: '99' }, 'Message not found'],
    ['messages_send', { target: session_key, message: ' ' }, 'required'],
    ['messages_send', { target: session_key, message: 'x'.repeat(200_001) }, 'at most 200000'],
    ['messages_send', { target: session_key, message: '/stop' }, 'No run is going on'],
    ['permissions_respond', { id: 'abc', decision: 'deny' }, 'Approval not found'],
    ['team_run', {}, 'either a prompt'],
  ] as const)
    expect((await use(tool, args)).error).toContain(error);
});

test('approvals work, also across a restart, where cursors hold; files come with the turn’s end', async () => {
  const cli = await cliWithTeam(savingNote, WRITERS);
  const first = await overStdio(cli, '--team', 'team.yaml');
  const sent = await first.use('messages_send', { target: 'Muster:#test TEAM', message: 'Save a note.' });
  const { session_key } = sent;
  expect(sent).toMatchObject({ success: true, platform: 'muster', message_id: '1', delivery: 'started' });
  const asked = await first.until(0, { type: 'approval_requested' });
  const { approval_id } = asked;
  expect(asked).toMatchObject({
    session_key,
    skill: 'write_file',
    preview: { body: expect.stringContaining('+Hi') },
  });
  const before = await first.use('events_poll');
  await first.client.close();

  const { use, until, endOf } = await overStdio(cli);
  expect(await use('events_poll')).toEqual(before);
  expect(await use('permissions_list_open')).toMatchObject({
    count: 1,
    approvals: [{ approval_id, session_key, created_at: ISO }],
  });
  expect((await use('permissions_respond', { id: approval_id, decision: 'retry' })).error).toContain(
    'allow-once',
  );
  expect(await use('permissions_respond', { id: approval_id, decision: 'allow-once' })).toEqual({
    resolved: true,
    approval_id,
    decision: 'allow-once',
  });
  expect(await use('permissions_respond', { id: approval_id, decision: 'deny' })).toHaveProperty('error');
  const end = await endOf(asked);
  expect((await use('events_poll', { after_cursor: before.next_cursor })).events).toMatchObject([
    { cursor: 3, type: 'approval_resolved', approval_id, decision: 'allow-once' },
    { cursor: 4, type: 'message', role: 'assistant', agent_id: 'pm', message_id: '4', timestamp: ISO },
  ]);

  const fetchFiles = (message_id: string) => use('attachments_fetch', { session_key, message_id });
  const path = join(cli.workspace, 'note.md');
  expect(await fetchFiles(end.message_id)).toMatchObject({
    count: 1,
    attachments: [{ type: 'media', path }],
  });
  expect(await fetchFiles('1')).toEqual({ message_id: '1', count: 0, attachments: [] });
  expect(readFileSync(path, 'utf8')).toBe('Hi');
  const usage = await use('conversation_get', { session_key });
  expect(usage).toMatchObject({
    output_tokens: 40,
    total_tokens: usage.input_tokens + 40,
    status: 'completed',
  });
  rmSync(path);
  needs('symbolic links');
  symlinkSync(join(cli.folder, 'team.yaml'), path);
  expect((await fetchFiles(end.message_id)).count).toBe(0);
  rmSync(path);

  // The user answers from another process. No cursor is given out again, even once the latest run is deleted.
  await cli.muster('delete', sent.run_id);
  const again = await use('messages_send', { target: session_key, message: 'Save it again.' });
  expect(again.cursor).toBe(5);
  const second = await until(0, { type: 'approval_requested' });
  await cli.muster('approve', second.approval_id, 'deny');
  await endOf(again);
  expect(() => readFileSync(path)).toThrow('ENOENT');
});

test('every turn ends in one whole assistant message: an answer, a question, a stop, a failure, after a kill', async () => {
  const markdown = `# Größe 🙂\r\n\n\`\`\`ts\n\tconst a = "<b>\\n";  \n\`\`\`\n${'| a | *b* |\n'.repeat(3000)}End.`;
  const slow = gate();
  let stalls = true;
  const cli = await cliWithTeam(
    async (request) => {
      const { task, prompt, results } = request;
      if (task === 'Ask me.')
        return results[0] ? `Got ${results[0]}` : [call('ask_user', { question: 'Colour?' })];
      if (task === 'Fail.') return (response) => response.writeHead(400).end('{"error":"out of order"}');
      if (task === 'Take long.') return stalls ? hang(request) : 'Done at last.';
      if (task === 'Begin.')
        return slow.opened.then(() => (prompt.includes('In blue.') ? 'Blue.' : 'Plain.'));
      return task;
    },
    { lead: 'pm', agents: [{ id: 'pm', abilities: ['ask_user'], model: { context_tokens: 65_536 } }] },
  );
  const { use, endOf, pid } = await overStdio(cli, '--team', 'team.yaml');
  const send = (message: string, target = 'Test team:new') => use('messages_send', { target, message });

  const long = await send(markdown);
  expect((await endOf(long)).content).toBe(markdown);
  const { messages } = await use('messages_read', { session_key: long.session_key });
  expect(messages).toMatchObject([
    { id: '1', role: 'user', content: markdown, timestamp: ISO },
    { id: '2', role: 'assistant', content: markdown },
  ]);

  const asking = await send('Ask me.');
  expect(await endOf(asking)).toMatchObject({ status: 'question', content: 'Colour?' });
  const reply = await send('Red', asking.session_key);
  expect(reply.delivery).toBe('answered');
  expect(await endOf(reply)).toMatchObject({ status: 'completed', content: expect.stringContaining('Red') });
  expect(await use('messages_read', { session_key: asking.session_key, limit: 2 })).toMatchObject({
    count: 2,
    total_in_session: 4,
    messages: [{ content: 'Red' }, { role: 'assistant' }],
  });

  const together = await Promise.all([send('Begin.', 'Test team'), send('In blue.', 'Test team')]);
  expect(together.map(({ delivery }) => delivery)).toEqual(['started', 'joined']);
  slow.open();
  await endOf(together[0]);
  const { events } = await use('events_poll', { session_key: together[0].session_key });
  expect(events.map(({ role }: any) => role)).toEqual(['user', 'user', 'assistant']);

  expect(await endOf(await send('Fail.'))).toMatchObject({
    status: 'failed',
    content: expect.stringContaining('out of order'),
  });
  const { session_key } = await send('Take long.');
  expect(await endOf(await send('/stop', session_key))).toMatchObject({ status: 'cancelled' });

  const cut = await send('Take long.');
  process.kill(pid, 'SIGKILL');
  const next = await overStdio(cli);
  stalls = false;
  expect(await next.endOf(cut)).toMatchObject({ run_id: cut.run_id, content: 'Done at last.' });
  const { conversations } = await next.use('conversations_list');
  expect(conversations).toHaveLength(6);
  expect(conversations[0]).toMatchObject({ session_key: cut.session_key, chat_name: 'Take long.' });
});
