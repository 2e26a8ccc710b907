import { join } from 'node:path';
import { expect, test } from '../../kit/app-driver';
import type { App } from '../../kit/app/launch';
import { answer, button, lastTurn, rows, saveAs, send, shot, teamMenu } from '../../kit/app/steps';
import { ask } from '../../kit/scripted-model';

const REPORT =
  '## Findings\n\n- Bees **dance** to give directions.\n- <img src=x onerror="document.title=1">';

async function exportRun(app: App, name: RegExp, path: string) {
  await button(app.page, 'Export run').click();
  await shot(app.page, 'export-menu');
  await saveAs(app, path, () => app.page.getByRole('menuitem', { name }).click());
}

test('a run is exported as a page that stands alone, and as events that open again', async ({ driver }) => {
  const model = await driver.model(({ agent, results }) => {
    if (agent === 'researcher') return 'Bees dance to give directions.';
    return results.length > 0
      ? REPORT
      : [ask('researcher', 'How do bees talk?'), ask('critic', 'Any doubts?')];
  });
  const agents = [
    { id: 'lead', name: 'Lead', description: 'Writes the report.' },
    { id: 'researcher', name: 'Researcher', description: 'Finds the facts.' },
    { id: 'critic', name: 'Critic', model: { name: 'missing' } },
  ];
  const edges = ['researcher', 'critic'].map((to) => ({ from: 'lead', to }));
  const app = await driver.launchWith({ agents, edges }, model.url);
  const { electron, page } = app;
  await send(page, 'Report on bees.');
  await expect(lastTurn(page)).toHaveAttribute('data-status', 'completed');
  const [html, events] = ['run.html', 'run.jsonl'].map((name) => join(driver.folder, name));
  await exportRun(app, /^Web page/, html);
  await exportRun(app, /^Events/, events);

  const chooser = page.waitForEvent('filechooser');
  await teamMenu(page, 'Import a run');
  await (await chooser).setFiles(events);
  await expect(lastTurn(page)).toContainText('Imported from a file');
  await expect(answer(page)).toContainText('Bees dance');
  await expect(button(page, 'Review and trust')).toBeVisible();
  await expect(rows(page, 'Findings').first()).toBeVisible();
  await shot(page, 'imported');

  const opened = electron.waitForEvent('window');
  await electron.evaluate(({ BrowserWindow }, path) => {
    const options = {
      width: 1280,
      height: 800,
      useContentSize: true,
      webPreferences: { partition: 'colleague' },
    };
    void new BrowserWindow(options).loadFile(path);
  }, html);
  const report = await opened;
  await expect(report.getByRole('heading', { name: 'Findings' })).toBeVisible();
  await expect(report.locator('.prose')).toContainText('<img src=x');
  await shot(report, 'page');
  await report.getByLabel('Only failures').check();
  await expect(report.locator('details:visible')).toHaveText([/Critic → Lead.*FAILURE/, /Critic failed/]);
  await report.getByLabel('Only failures').uncheck();
  await report.locator('.step > summary', { hasText: 'Bees dance' }).click();
  await expect(report.getByText('You are Researcher')).toBeVisible();
  await report.locator('footer').scrollIntoViewIfNeeded();
  await shot(report, 'page-timeline');
});
