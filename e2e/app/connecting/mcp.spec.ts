import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from '../../kit/app-driver';
import { answer, button, field, lastTurn, rows, shot, showTab, teamMenu } from '../../kit/app/steps';
import { ask, call } from '../../kit/scripted-model';

test('a client set up from the window directs the team, and the user watches and approves', async ({
  driver,
}) => {
  const model = await driver.model(({ agent, task, results }) => {
    if (results.length > 0) return `Done: ${task}`;
    return agent === 'lead' ? [ask('coder', task)] : [call('write_file', { path: 'note.md', content: task })];
  });
  const agents = [{ id: 'lead' }, { id: 'coder', skills: ['write_file'] }];
  const { page, electron, path } = await driver.launchWith(
    { agents, edges: [{ from: 'lead', to: 'coder' }] },
    model.url,
  );
  const copyConfig = async () => {
    await electron.evaluate(({ clipboard }) => clipboard.clear());
    await page.getByRole('figure', { name: 'Configuration' }).getByRole('button').click();
    const read = () => electron.evaluate(({ clipboard }) => clipboard.readText());
    await expect.poll(read).not.toBe('');
    return JSON.parse(await read()).mcpServers.muster;
  };

  await button(page, 'Settings').click();
  await showTab(page, 'MCP server');
  await field(page, 'Teams').selectOption('Only Outside');
  await expect(page.getByRole('figure', { name: 'Configuration' })).toContainText('--team');
  const launch = await copyConfig();
  expect(launch.args.slice(-2)).toEqual(['--team', path]);
  await shot(page, 'mcp-stdio');

  await field(page, 'Connection').selectOption('http');
  await field(page, 'Client').selectOption('Gemini CLI');
  const { httpUrl, headers } = await copyConfig();
  expect(httpUrl).toBe('http://127.0.0.1:7337/mcp');
  expect(headers.Authorization).toMatch(/^Bearer [\w-]{43}$/);
  await expect(page.getByRole('dialog')).not.toContainText(headers.Authorization);
  await shot(page, 'mcp-http');
  await button(page, 'Replace token…').click();
  await button(page, 'Replace').click();
  await expect(page.locator('.toast')).toContainText('The token is new.');
  expect((await copyConfig()).headers).not.toEqual(headers);
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();

  const client = new Client({ name: 'Test assistant', version: '1' });
  await client.connect(new StdioClientTransport(launch));
  const use = async (name: string, args: Record<string, unknown>) =>
    JSON.parse(((await client.callTool({ name, arguments: args })).content[0] as { text: string }).text);
  try {
    const { cursor, run_id } = await use('messages_send', { target: 'Outside', message: 'Save a note.' });
    await expect(lastTurn(page)).toContainText('Test assistant, over MCP');
    await expect(rows(page, 'coder', 'Save a note.').first()).toBeVisible();
    await expect(button(page, 'Allow once')).toBeVisible();
    await shot(page, 'mcp-run');
    await button(page, 'Allow once').click();
    await expect(answer(page)).toHaveText('Done: Save a note.');
    expect((await use('events_poll', { after_cursor: cursor })).events).toMatchObject([
      { type: 'approval_requested' },
      { type: 'approval_resolved', decision: 'allow-once' },
      { role: 'assistant', content: 'Done: Save a note.', run_id },
    ]);

    // The window goes along to the client's next chat, and offers its run in a team that is not open.
    await use('team_run', { prompt: 'Change it.' });
    await button(page, 'Deny').click();
    await expect(answer(page)).toHaveText('Done: Change it.');
    await teamMenu(page, 'New team');
    await expect(button(page, 'Team: Untitled team 2')).toBeVisible();
    await use('messages_send', { target: 'Outside', message: 'Once more.' });
    await page
      .locator('.toast', { hasText: 'Test assistant is running Outside' })
      .getByRole('button', { name: 'Show' })
      .click();
    await expect(lastTurn(page)).toContainText('Once more.');
    await expect(button(page, 'Allow once')).toBeVisible();
  } finally {
    await client.close();
  }
});
