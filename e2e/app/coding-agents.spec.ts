import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { scriptedCoder } from '../kit/acp-driver';
import { expect, test } from '../kit/app-driver';
import {
  answer,
  button,
  dragAgent,
  field,
  lastTurn,
  node,
  openFile,
  rows,
  send,
  shot,
  trust,
} from '../kit/app/steps';

test('an installed coding agent is dragged in, edited, and works under approvals', async ({ driver }) => {
  const bin = join(driver.folder, 'bin');
  mkdirSync(bin);
  const { acp } = scriptedCoder(bin, [
    [
      'Add a greeting',
      { plan: ['Write the greeting', 'Check it'] },
      'I will write it first.',
      { write: 'hello.js', text: "console.log('hello');\n", ask: true },
      'Added `hello.js`, ',
      { env: 'TONE' },
    ],
  ]);
  writeFileSync(join(bin, 'gemini'), `#!/bin/sh\nexec '${[acp.command, ...acp.args].join("' '")}'\n`, {
    mode: 0o755,
  });
  const { page } = await driver.launch(undefined, { PATH: bin + delimiter + process.env.PATH });
  const path = await driver.teamFile({ agents: [{ id: 'first', acp: { command: 'no-such-coding-agent' } }] });
  await openFile(page, path);
  await trust(page);
  await node(page, 'first').click();
  await expect(page.getByText('The program "no-such-coding-agent" was not found.')).toBeVisible();

  await dragAgent(page, 'Gemini CLI', 120, 90);
  await shot(page, 'coding-agent-palette');
  await node(page, 'gemini').click();
  await expect(page.getByText(`Found at ${join(bin, 'gemini')}`)).toBeVisible();
  await field(page, 'Environment').fill('TONE=warm');
  await button(page, 'Make lead').click();
  await expect.poll(() => readFileSync(path, 'utf8')).toMatch(/lead: gemini[^]*TONE: warm/);
  await shot(page, 'coding-agent-inspector');

  await expect(page.getByText(/the service behind gemini/)).toBeVisible();
  await send(page, 'Add a greeting');
  await expect(page.getByRole('region', { name: 'Approval: Change hello.js' })).toBeVisible();
  await expect(answer(page)).toHaveText('I will write it first.');
  await expect(rows(page, 'I will write it first.')).toHaveCount(1);
  await expect(lastTurn(page).getByText('Write the greeting')).toBeVisible();
  await shot(page, 'coding-agent-asks');
  await button(page, 'Allow once').click();
  await expect(answer(page)).toHaveText('Added hello.js, TONE=warm;');
  await expect(lastTurn(page).getByRole('group', { name: 'Changes' })).toContainText('hello.js');
});
