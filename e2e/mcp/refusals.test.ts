import { readFileSync, statSync } from 'node:fs';
import { type OutgoingHttpHeaders, request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX } from '../../src-main/protocol/limits';
import { cliWithTeam, jsonLines } from '../kit/cli-driver';
import { overStdio, serveHttp } from '../kit/clients/mcp';
import { WRITERS, delegating, savingNote } from '../kit/samples/delegating-pair';
import { gate } from '../kit/scripted-model';

const toolCall = (id: number, name: string, args: unknown) =>
  JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } });
const SEND = toolCall(1, 'messages_send', { target: 'Test team:new', message: 'Let me in.' });
const NESTED = toolCall(2, 'messages_send', { target: 'Test team', message: 0 }).replace(
  '0}',
  `${'['.repeat(200_000)}${']'.repeat(200_000)}}`,
);
const NOISE = fc
  .sample(fc.oneof(fc.json(), fc.string({ unit: 'grapheme', minLength: 1 })), { seed: 8, numRuns: 40 })
  .filter((line) => line.trim());

/** A team whose worker is in mid-call until `finish`. */
async function busyTeam() {
  const work = gate();
  const cli = await cliWithTeam(delegating(() => work.opened.then(() => 'Unharmed.')));
  const atWork = () => expect.poll(() => cli.model.calls.at(-1)?.agent).toBe('worker');
  return { cli, atWork, finish: work.open };
}

test('HTTP refuses unauthenticated, forged, oversized and malformed requests while a run finishes', async () => {
  const { cli, atWork, finish } = await busyTeam();
  const { url, token, open } = await serveHttp(cli, '--team', 'team.yaml');
  const { use, endOf } = await open();
  const sent = await use('messages_send', { target: 'Test team', message: 'Go.' });
  await atWork();

  /** `ends` is false where the server is to answer before the body is whole. */
  const post = (body: string, changes: OutgoingHttpHeaders = {}, { to = url, ends = true } = {}) =>
    new Promise<{ status?: number; body: string }>((resolve, reject) => {
      const headers = Object.entries({
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...changes,
      }).filter(([, value]) => value !== undefined);
      const options = { method: 'POST', headers: Object.fromEntries(headers), agent: false };
      const outgoing = request(to, options, async (reply) => {
        resolve({ status: reply.statusCode, body: await text(reply) });
        outgoing.destroy();
      }).on('error', reject);
      outgoing[ends ? 'end' : 'write'](body);
    });
  const statusOf = async (...args: Parameters<typeof post>) => (await post(...args)).status;

  for (const authorization of [undefined, 'Bearer ', `Bearer ${token}x`, `Bearer ${token.slice(1)}`, token])
    expect(await statusOf(SEND, { authorization })).toBe(401);
  expect(await statusOf(SEND, { authorization: undefined }, { to: `${url}?token=${token}` })).toBe(401);
  expect(await statusOf('{', { authorization: undefined, 'content-length': 1e9 }, { ends: false })).toBe(401);
  expect(await statusOf(SEND, { host: 'rebound.example' })).toBe(403);
  for (const origin of ['https://page.example', 'http://localhost:1', 'null'])
    expect(await statusOf(SEND, { origin })).toBe(403);
  expect(await statusOf(SEND, {}, { to: `${url}/other` })).toBe(404);
  expect(await statusOf('{', { 'content-length': 1e9 }, { ends: false })).toBe(413);
  expect(await statusOf(' '.repeat(MAX.mcpMessageBytes + 1), {}, { ends: false })).toBe(413);
  expect(await statusOf(SEND, { 'content-type': 'text/plain' })).toBe(415);
  for (const body of [SEND.slice(0, -1), '{"id":1}', ...NOISE]) expect(await statusOf(body), body).toBe(400);
  expect((await post(NESTED)).body).toMatch(/"isError":true|"error"/);
  expect((await post(toolCall(3, 'run.start', {}))).body).toContain('not found');
  const port = Number(new URL(url).port);
  expect(await text(connect(port, '127.0.0.1').end('\0\xff not HTTP\r\n\r\n'))).toContain('400');

  const waits = Array.from({ length: MAX.mcpCalls + 1 }, () =>
    use('events_wait', { after_cursor: sent.cursor, timeout_ms: 300_000 }),
  );
  expect(await Promise.race(waits)).toMatchObject({ code: 'limit_reached' });
  finish();
  await Promise.all(waits);
  expect(await endOf(sent)).toMatchObject({ status: 'completed', content: 'Report: Unharmed.' });
  expect((await use('events_poll')).events).toHaveLength(2);

  const [taken, renewed] = await Promise.all([
    cli.muster('mcp', 'serve', '--port', String(port)),
    cli.muster('mcp', 'token', '--new'),
  ]);
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringContaining(`port ${port}`) });
  expect(await statusOf(SEND)).toBe(401);
  expect((await (await open('auto', renewed.stdout.trim())).use('channels_list')).count).toBe(1);
  if (process.platform !== 'win32') expect(statSync(join(cli.home, 'mcp.token')).mode & 0o077).toBe(0);
});

test('stdio refuses oversized and malformed lines while a run finishes, and prints nothing but JSON-RPC', async () => {
  const { cli, atWork, finish } = await busyTeam();
  const { child, ended, shows } = cli.start('mcp', 'serve', '--team', 'team.yaml');
  const params = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'sh', version: '1' },
  };
  child.stdin.write(`\uFEFF${JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'initialize', params })}\r\n`);
  child.stdin.write(`${toolCall(1, 'team_run', { prompt: 'Go.' })}\n`);
  await atWork();

  const bad = [
    toolCall(9, 'messages_send', { message: 'é'.repeat(3 * MAX.mcpMessageBytes) }),
    '{',
    '{"id":1}',
    ...NOISE,
  ];
  const forgedReply = '{"jsonrpc":"2.0","id":1,"result":{}}';
  child.stdin.write(`${[...bad, forgedReply, NESTED].join('\n')}\n`);
  await shows('stdout', /"id":2\b/);
  finish();
  await shows('stdout', /Report: Unharmed/);
  child.stdin.end();

  const { code, stdout } = await ended;
  expect(code).toBe(0);
  const replies = jsonLines(stdout);
  const refusals = replies.filter(({ id }) => id === null).map(({ error }) => error);
  expect(refusals).toHaveLength(bad.length);
  expect(refusals.slice(0, 3)).toMatchObject([
    { code: -32_600, message: expect.stringContaining('at most') },
    { code: -32_700 },
    { code: -32_600 },
  ]);
  expect(replies.find(({ id }) => id === 2).result.isError).toBe(true);
});

test('a server for one team shows nothing of another, and answers none of its approvals', async () => {
  const cli = await cliWithTeam(savingNote, WRITERS);
  cli.write('other.yaml', readFileSync(join(cli.folder, 'team.yaml'), 'utf8').replace('Test team', 'Other'));
  const { run_id, approvals } = (await cli.json('run', 'other.yaml', 'A private note.')).value;
  const [all, one] = await Promise.all([overStdio(cli), overStdio(cli, '--team', 'team.yaml')]);
  const [{ session_key, approval_id }] = (await all.use('permissions_list_open')).approvals;
  expect(approval_id).toBe(approvals[0].approval_id);
  expect((await all.use('team_run', { prompt: 'Go.' })).error).toContain('Name a team');

  const [{ target }, another] = (await one.use('channels_list')).channels;
  expect(another).toBeUndefined();
  expect((await one.use('conversations_list')).count).toBe(1);
  expect((await one.use('events_poll')).events).toEqual([]);
  expect((await one.use('permissions_list_open')).count).toBe(0);
  for (const [tool, args] of [
    ['messages_read', { session_key }],
    ['messages_read', { session_key: `${target}:${session_key.split(':')[2]}` }],
    ['events_wait', { session_key }],
    ['attachments_fetch', { session_key: target, message_id: '1' }],
    ['messages_send', { target: 'muster:#Other', message: 'Hi' }],
    ['messages_send', { target: join(cli.folder, 'other.yaml'), message: 'Hi' }],
    ['permissions_respond', { id: approval_id, decision: 'allow-once' }],
    ['team_run', { run_id }],
  ] as const)
    expect(await one.use(tool, args), tool).toMatchObject({ code: 'not_found' });
});
