import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FOLDER } from '../../src-main/domain/team/folder';
import { expect, test } from '../kit/app-driver';
import { answer, chat, drop, lastTurn, send, shot } from '../kit/app/steps';
import { call } from '../kit/scripted-model';

test('a dropped folder is indexed, a citation opens its place, and a wrong one is marked', async ({
  driver,
}) => {
  const office = join(driver.folder, 'office');
  await mkdir(office);
  await writeFile(
    join(office, 'rules.md'),
    '# Dress\n\nJeans are fine.\n\n# Leave\n\nStaff get 28 days of leave.',
  );
  await writeFile(join(office, 'old.doc'), 'x');
  const model = await driver.model(({ results }) =>
    results[0]
      ? 'Staff get 28 days [rules.md, Leave]. Managers get 35 days [rules.md, Leave].'
      : [call('search_documents', { question: 'leave' })],
  );
  const { page } = await driver.launchWith({ agents: FOLDER.agents }, model.url);

  const index = chat(page).getByRole('region', { name: 'Search index' });
  await expect(index).toContainText('0 documents');
  await drop(page, office);
  await index.getByText('1 document, searched by words only; 1 file not searched').click();
  await expect(index.getByRole('listitem')).toHaveText(/^old\.doc .* Save it as DOCX/);
  await shot(page, 'folder-index');

  await send(page, 'How much leave do I get?');
  const citations = answer(page).getByRole('button');
  await expect(citations).toHaveText(['rules.md, Leave', 'Unsupported: rules.md, Leave']);
  await expect(lastTurn(page)).not.toContainText('No model wrote it');
  await shot(page, 'citations');
  await citations.first().click();
  await expect(page.getByRole('dialog').locator('[aria-current=location]')).toContainText('28 days of leave');
  await shot(page, 'cited-place');
});
