import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { joinMessage } from '../../src-main/domain/files/attached';
import { cliWithTeam } from '../kit/cli-driver';
import { startTeam } from '../kit/engine-driver';
import { drawText, pdfOf, pictureOf } from '../kit/samples/documents';
import { type Script, call } from '../kit/scripted-model';

/** A prompt that ends in a list of calls has them made in turn. The answer is the last result. */
const obeying: Script = ({ body: { messages } }) => {
  const at = messages.findLastIndex(({ role, content }: any) => role === 'user' && content);
  const results = messages.slice(at).filter(({ role }: any) => role === 'tool');
  const next = JSON.parse(/^Do (.*)/.exec(messages[at].content)?.[1] ?? '[]')[results.length];
  return next ? [next] : (results.at(-1)?.content ?? 'Fine');
};
const doing = (...calls: object[]) => `Do ${JSON.stringify(calls)}`;
const read = (path: string, page?: number) => call('read_document', { path, page });

test('pictures go to a model with vision, to OCR otherwise, and never off the machine if local only', async () => {
  const picture = await pictureOf('Harbour Supplies');
  const content = [{ type: 'image', mimeType: 'image/png', data: picture.toString('base64') }];
  const server = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const result = { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' }, content: ${JSON.stringify(content)},
      tools: [{ name: 'shot', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }] };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(/^(initialize|tools)/.test(method) ? { result } : { error: { code: -32601, message: 'No' } }) }));
  });`;
  const skills = ['read_document', 'screen'];
  const team = await startTeam(
    {
      agents: [
        { id: 'sees', skills, model: { name: 'eyes' } },
        { id: 'blind' },
        { id: 'small', skills: ['read_document'], model: { name: 'eyes', tool_mode: 'constrained' } },
        { id: 'away', skills: ['read_document'], model: { name: 'eyes:cloud' } },
      ],
      workspace: './work',
      local_only: ['hr'],
      mcp_servers: { screen: { command: process.execPath, args: ['-e', server] } },
    },
    obeying,
    {
      models: {
        scripted: ['completion', 'tools'],
        eyes: ['completion', 'tools', 'vision'],
        'eyes:cloud': ['completion', 'tools', 'vision'],
      },
      files: { 'work/a.txt': '' },
    },
  );
  team.write('work/sign.png', picture);
  team.write('work/hr/pay.png', picture);
  const sent = (): string[] =>
    team.model.calls.at(-1)!.body.messages.flatMap(({ images }: any) => images ?? []);
  const attaching = async (name: string, bytes: Buffer, words = 'What is this?') =>
    joinMessage(words, [
      await team.api.call('chat.attach', {
        team_path: team.path,
        name,
        source: { base64: bytes.toString('base64') },
      }),
    ]);

  const first = await team.run(await attaching('sign.png', picture));
  expect(sent()).toEqual([content[0]!.data]);
  expect(first.state.finished?.warnings ?? []).toEqual([]);
  expect(JSON.stringify((await team.events(first.run_id)).slice(1)).split(content[0]!.data)).toHaveLength(2);
  await team.run('And its colour?', { chat_id: first.state.start.chat_id });
  expect(sent()).toHaveLength(1);

  // A picture goes once, though a model reads it again, and a small model is not led to do so.
  await team.run(await attaching('sign.png', picture, doing(read('sign.png'))));
  expect(sent()).toHaveLength(1);
  const before = team.model.calls.length;
  await team.run(await attaching('sign.png', picture, 'What does sign.png show?'), { to: 'small' });
  expect([team.model.calls.length - before, sent().length]).toEqual([1, 1]);

  const looked = await team.run(doing(read('sign.png'), call('shot')));
  expect(sent()).toEqual([content[0]!.data, content[0]!.data]);
  expect(looked.state.heldText()).toMatchObject([{ kind: 'private' }]);

  const blind = await team.run(await attaching('sign.png', picture), { to: 'blind' });
  expect(sent()).toEqual([]);
  expect(team.model.calls.at(-1)!.prompt).toMatch(/OCR.*\nHarbour Supplies/);
  expect(blind.state.finished?.warnings).toMatchObject([
    { code: 'not_read', message: expect.stringMatching(/sign\.png: The model has no vision.*OCR/) },
  ]);

  expect((await team.run(doing(read('hr/pay.png')), { to: 'away' })).answer).toContain('local only');
  expect(sent()).toEqual([]);

  await team.run(await attaching('note.pdf', pdfOf([drawText('Portable words')])));
  expect(team.model.calls.at(-1)!.prompt).toContain('Portable words');
  expect(team.model.calls.at(-1)!.prompt).not.toContain('%PDF');
});

test('a picture that the request names is shown to a small model at once, if it is there', async () => {
  const picture = await pictureOf('Harbour Supplies');
  const team = await startTeam(
    { agents: [{ id: 'a', skills: ['read_document'] }], model: { name: 'tiny-eyes' }, workspace: './work' },
    () => 'A sign.',
    { parameters: 5e8, models: { 'tiny-eyes': ['completion', 'vision'] }, files: { 'work/a.txt': '' } },
  );
  team.write('work/photos/old sign.v1.png', picture);
  expect((await team.run('What does "photos/old sign.v1.png" show?')).answer).toBe('A sign.');
  expect(team.model.calls.map(({ body }) => body.messages[1].images)).toEqual([[picture.toString('base64')]]);

  const { state } = await team.run('Suggest a design for logo.png');
  expect(team.model.calls.at(-1)!.prompt).not.toContain('attached');
  expect(state.finished?.warnings ?? []).toEqual([]);

  const source = { base64: picture.toString('base64') };
  const file = await team.api.call('chat.attach', { team_path: team.path, name: 'photo.png', source });
  const first = await team.run(joinMessage('What is this?', [file]));
  await team.run('Would it work as our logo.png?', { chat_id: first.state.start.chat_id });
  expect(team.model.calls.at(-1)!.body.messages.flatMap(({ images }: any) => images ?? [])).toHaveLength(1);
});

test('a Word file is approved by its text, and never replaces one that the user has touched', async () => {
  const team = await startTeam(
    {
      agents: [{ id: 'lead', skills: ['read_document', 'write_file', 'search_files'] }],
      workspace: './work',
    },
    obeying,
    { files: { 'work/broken.docx': 'no' } },
  );
  const write = (content: string, path = 'out.docx') => call('write_file', { path, content });
  const run_id = await team.start(doing(write('# One'), write('# Two'), read('out.docx')));
  for (const heading of ['One', 'Two']) {
    await expect.poll(async () => (await team.approvals(1))[0]!.preview.body).toContain(`+# ${heading}`);
    const [{ approval_id, preview }] = await team.approvals(1);
    expect(preview.note).toContain('becomes a Word file');
    await team.api.call('approval.respond', { approval_id, decision: 'allow-once' });
  }
  const { answer, state } = await team.finish(run_id);
  expect(answer).toBe('# Two');

  const path = join(dirname(team.path), 'work/out.docx');
  appendFileSync(path, 'x');
  const edited = readFileSync(path);
  expect((await team.run(doing(write('# Three')), { chat_id: state.start.chat_id })).answer).toContain(
    'Write to a new file',
  );
  expect(readFileSync(path)).toEqual(edited);

  team.write('work/long.pdf', pdfOf([drawText('First'), drawText('A needle')]));
  const search = await team.run(doing(call('search_files', { query: 'needle' })));
  expect(search.answer).toMatch(/^long\.pdf:\d+: \(page 2\) A needle\n.*broken\.docx/);
  expect(search.state.finished?.warnings).toMatchObject([
    { message: expect.stringContaining('broken.docx') },
  ]);
});

test('a small model writes a Word file in a fenced block, which can be undone', async () => {
  const cli = await cliWithTeam(
    ({ body }) => {
      if (body.format) return [call('write_file', { path: 'out.docx', content: '(follows)' })];
      return /as Markdown in one fenced block/.test(body.messages.at(-1).content)
        ? '```markdown\n# Plan\n\n```sh\nls\n```\n\nEnd\n```'
        : 'Saved.';
    },
    { agents: [{ id: 'lead', skills: ['write_file'], model: { tool_mode: 'constrained' } }] },
  );
  const { stdout, stderr } = await cli.muster(
    'run',
    'team.yaml',
    'Write out.docx',
    '--allow',
    'write_file',
    '--json',
  );
  const path = join(cli.folder, 'work/out.docx');
  expect(existsSync(path), stdout + stderr).toBe(true);
  const { readDocument } = await import('../../src-main/documents/read');
  expect((await readDocument(readFileSync(path), path)).sections).toMatchObject([
    { text: '# Plan\n\nls\n\nEnd' },
  ]);
  await cli.muster('undo', JSON.parse(stdout).run_id);
  expect(existsSync(path)).toBe(false);
});
