import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../kit/app-driver';
import { button, lastTurn, send, shot } from '../kit/app/steps';
import { docxOf } from '../kit/samples/documents';
import { call } from '../kit/scripted-model';

test('the chat names what was not read, and a Word report is approved by its text', async ({ driver }) => {
  const workspace = join(driver.folder, 'papers');
  await mkdir(workspace);
  await writeFile(
    join(workspace, 'offer.docx'),
    await docxOf('<w:p><w:r><w:t>Tea costs 12.</w:t><w:object/></w:r></w:p>'),
  );
  const calls = [
    call('read_document', { path: 'offer.docx' }),
    call('write_file', {
      path: 'report.docx',
      content: '# Prices\n\n| Item | Price |\n| --- | --- |\n| Tea | 12 |\n',
    }),
  ];
  const model = await driver.model(({ results }) =>
    results.length < 2 ? [calls[results.length]!] : 'The report is saved.',
  );
  const agents = [{ id: 'writer', name: 'Writer', skills: ['read_document', 'write_file'] }];
  const { page } = await driver.launchWith({ agents, workspace }, model.url);

  await send(page, 'Write a report on the offer');
  await expect(lastTurn(page)).toContainText('This text becomes a Word file.');
  await expect(lastTurn(page)).toContainText('| Tea | 12 |');
  await shot(page, 'word-approval');
  await button(page, 'Allow once').click();
  await expect(lastTurn(page)).toContainText('The report is saved.');
  await expect(lastTurn(page)).toContainText('offer.docx: Not read: 1 embedded object.');
  await shot(page, 'not-read');
  expect(existsSync(join(workspace, 'report.docx'))).toBe(true);
});
