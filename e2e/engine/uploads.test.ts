import { readFileSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX } from '../../src-main/protocol/limits';
import { bench, tempFolder } from '../support/engine-bench';

test('a file for the chat lands in the workspace, replaces none, and is refused with its cause', async () => {
  const { api, path: team_path, workspace } = await bench({ agents: ['lead'] }, () => undefined);
  const attach = (name: string, content: string) =>
    api.call('chat.attach', { team_path, name, source: { base64: Buffer.from(content).toString('base64') } });

  expect(await attach('a.md', '\uFEFFone\r\ntwo')).toEqual({ path: 'attachments/a.md', text: 'one\ntwo' });
  expect((await attach('a.md', '\uFEFFone\r\ntwo')).path).toBe('attachments/a.md');
  expect((await attach('a.md', 'other')).path).toBe('attachments/a-2.md');
  expect(readFileSync(join(workspace, 'attachments', 'a.md'), 'utf8')).toBe('\uFEFFone\r\ntwo');
  expect(await attach('../b.bin', '\0')).toEqual({ path: 'attachments/.._b.bin' });
  expect((await attach('long.txt', 'x'.repeat(MAX.quotedFileBytes + 1))).text).toBeUndefined();
  await expect(attach('x.team.yaml', '')).rejects.toThrow('is a team file');

  const folder = tempFolder();
  const from = (path: string) => api.call('chat.attach', { team_path, name: 'c', source: { path } });
  await expect(from(folder)).rejects.toThrow('c is not a file');
  await expect(from(join(folder, 'c'))).rejects.toThrow('c cannot be read');
  writeFileSync(join(folder, 'c'), '');
  truncateSync(join(folder, 'c'), MAX.attachmentBytes + 1);
  await expect(from(join(folder, 'c'))).rejects.toThrow('may have 32 MiB');
  expect(readdirSync(join(workspace, 'attachments'))).toHaveLength(4);
});
