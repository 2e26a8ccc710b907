import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { expect, test } from '../kit/app-driver';
import { quit } from '../kit/app/launch';
import {
  answer,
  button,
  chat,
  dragAgent,
  exportTeam,
  field,
  lastTurn,
  node,
  rows,
  send,
  shot,
  showTab,
  watchTraffic,
  wholeTimeline,
  wire,
} from '../kit/app/steps';
import { ask, gate, hang } from '../kit/scripted-model';

const REQUEST = 'Research what LangChain is, write a small Python example, and put both in a report.';
const FACTS = 'LangChain is a framework for building applications on language models.';
const CODE =
  '```python\nfrom langchain_ollama import ChatOllama\n\nllm = ChatOllama(model="llama3")\nprint(llm.invoke("Hello").content)\n```';

test('a team is drawn, run, stopped, exported, and found again after a restart', async ({ driver }) => {
  const [research, report] = [gate(), gate()];
  const model = await driver.model((call) => {
    const { agent, task, results } = call;
    if (agent === 'researcher') {
      return (async function* () {
        yield 'LangChain is a framework';
        await research.opened;
        yield FACTS.slice('LangChain is a framework'.length);
      })();
    }
    if (agent === 'coder') return task.includes('for ever') ? hang(call) : CODE;
    if (agent === 'writer') return `${FACTS}\n\n${CODE}`;
    if (task === 'Who made it?')
      return call.prompt.includes('LangChain in brief') ? 'Harrison Chase.' : 'Made what?';
    if (task === 'Write much more.') return [ask('coder', 'Write for ever.')];
    if (results.length === 0)
      return [ask('researcher', 'What is LangChain?'), ask('coder', 'Write a small example.')];
    if (results.length === 2) return [ask('writer', 'Put the facts and the code in a report.')];
    return (async function* () {
      yield `## LangChain in brief\n\n${FACTS}`;
      await report.opened;
      yield `\n\n### Example\n\n${CODE}`;
    })();
  });
  const app = await driver.launch(model.url);
  const { page } = app;

  await test.step('draw the team', async () => {
    await expect(page.getByRole('heading', { name: 'Build your team' })).toBeVisible();
    await shot(page, 'first-launch');
    await dragAgent(page, 'Researcher', 490, 115);
    await dragAgent(page, 'Project Manager', 140, 250);
    await dragAgent(page, 'Coder', 490, 250);
    await dragAgent(page, 'Writer', 490, 385);
    await expect(node(page, 'researcher').locator('.node-lead')).toBeVisible();
    await node(page, 'pm').click();
    await button(page, 'Make lead').click();
    await expect(node(page, 'pm').locator('.node-lead')).toBeVisible();
    await expect(node(page, 'coder')).toContainText('Nobody can ask it');
    for (const id of ['researcher', 'coder', 'writer']) await wire(page, 'pm', id);
    await expect(node(page, 'coder')).not.toContainText('No edge');
  });

  await test.step('edit an agent', async () => {
    await node(page, 'writer').click();
    await field(page, 'Name').fill('Editor');
    await field(page, 'Description').fill('Writes the report.');
    await field(page, 'Instructions').fill('Write in plain words.');
    await button(page, 'Pick: Model').click();
    await page.getByRole('menuitem', { name: 'scripted-plain' }).click();
    await expect(node(page, 'writer')).toContainText('Editor');
    await expect(node(page, 'writer')).toContainText('Online');
    await shot(page, 'inspector');
    await page.locator('.canvas').click({ position: { x: 140, y: 400 } });
  });

  await test.step('watch the run', async () => {
    const traffic = await watchTraffic(page);
    await send(page, REQUEST);
    await expect(node(page, 'researcher').locator('.node-stream')).toHaveText('LangChain is a framework');
    await expect(node(page, 'researcher')).toContainText('Thinking');
    await expect(node(page, 'pm')).toContainText('Waiting for Researcher');
    await expect(rows(page, 'asked', 'What is LangChain?')).toBeVisible();
    await shot(page, 'running');
    research.open();
    await expect(answer(page).getByRole('heading', { name: 'LangChain in brief' })).toBeVisible();
    await expect(answer(page)).not.toContainText('Example');
    report.open();
    await expect(lastTurn(page)).toHaveAttribute('data-status', 'completed');
    await expect(answer(page).locator('pre')).toContainText('ChatOllama');
    await expect
      .poll(traffic)
      .toEqual(
        expect.arrayContaining(['pm>researcher:delegate', 'researcher>pm:delegate', 'pm>writer:delegate']),
      );
    const written = model.calls.find(({ agent }) => agent === 'writer')!;
    expect(written.body.model).toBe('scripted-plain');
    expect(written.prompt).toContain('Write in plain words.');
    await shot(page, 'finished');
  });

  await test.step('see who was asked, and a message as JSON', async () => {
    const asked = lastTurn(page).getByRole('list', { name: 'Asked by Project Manager' });
    await expect(asked.locator('summary')).toHaveText([/Researcher.*Done/, /Coder.*Done/, /Editor.*Done/]);
    await asked.getByText('Researcher').click();
    await expect(asked).toContainText(FACTS);
    await rows(page, 'asked Editor').click();
    await page.getByRole('switch', { name: 'HIACP' }).click();
    await showTab(page, 'HIACP');
    expect(JSON.parse(await field(page, 'Detail').locator('pre').innerText())).toMatchObject({
      protocol_version: '1.0',
      sender_id: 'pm',
      receiver_id: 'writer',
      performative: 'DELEGATE_TASK',
    });
    await shot(page, 'detail');
  });

  await test.step('follow up, then stop a run', async () => {
    await send(page, 'Who made it?');
    await expect(answer(page)).toHaveText('Harrison Chase.');
    await expect(lastTurn(page)).toContainText('asked no teammate');
    await send(page, 'Write much more.');
    await expect.poll(() => model.calls.at(-1)!.task).toContain('for ever');
    await button(page, 'Stop').click();
    await expect(lastTurn(page)).toContainText('This run was stopped.');
    await expect.poll(() => model.calls.at(-1)!.signal.aborted).toBe(true);
    await shot(page, 'stopped');
  });

  await test.step('export', async () => {
    const [yaml, json] = [join(driver.folder, 'out.yaml'), join(driver.folder, 'out.json')];
    await exportTeam(app, 'YAML', yaml);
    await exportTeam(app, 'JSON', json);
    const team = parse(await readFile(yaml, 'utf8'));
    expect(team).toEqual(JSON.parse(await readFile(json, 'utf8')));
    expect(team).toMatchObject({
      lead: 'pm',
      edges: [{ to: 'researcher' }, { to: 'coder' }, { to: 'writer' }],
    });
  });

  await test.step('quit straight after an edit, and reopen', async () => {
    await field(page, 'Message').fill('Not sent yet');
    await node(page, 'coder').click();
    await field(page, 'Name').fill('Pythonista');
    await quit(app);
    const { page: again } = await driver.launch(model.url);
    await expect(node(again, 'coder')).toContainText('Pythonista');
    await expect(again.locator('.react-flow__edge')).toHaveCount(3);
    await expect(chat(again).getByRole('article')).toHaveCount(3);
    await expect(field(again, 'Message')).toHaveValue('Not sent yet');
    await expect(chat(again)).toContainText('LangChain in brief');
    await chat(again).getByRole('article').first().getByRole('button', { name: 'Show trace' }).click();
    await expect(rows(again, 'Editor INFORM')).toBeVisible();
    // The trace has the team as it was when it ran.
    expect(await wholeTimeline(again)).toContain('Project Manager DELEGATE_TASK Coder');
  });
});

test('the starter team works at one click, and chats stay apart', async ({ driver }) => {
  const model = await driver.model(({ prompt }) =>
    prompt.includes('LangChain') ? 'About LangChain.' : 'A fresh start.',
  );
  const { page } = await driver.launch(model.url);
  await button(page, 'Use the starter team').click();
  await expect(page.locator('.react-flow__edge')).toHaveCount(3);
  await expect(field(page, 'Message')).toHaveValue(REQUEST);
  await expect(node(page, 'pm')).toBeInViewport({ ratio: 1 });
  await shot(page, 'starter');
  await page.keyboard.press('Enter');
  await expect(answer(page)).toHaveText('About LangChain.');
  await button(page, 'New chat').click();
  await send(page, 'Hello');
  await expect(answer(page)).toHaveText('A fresh start.');
  await page.getByRole('button', { name: /^Chats: / }).click();
  await page.getByRole('menuitem', { name: /Research what/ }).click();
  await expect(answer(page)).toHaveText('About LangChain.');
});

test('a team is built, moved and pruned by keyboard, and a deletion is undone', async ({ driver }) => {
  const { page } = await driver.launch();
  await button(page, 'Add Writer').press('Enter');
  await button(page, 'Add Reviewer').press('Enter');
  await node(page, 'writer').press('Enter');
  await page.locator('summary', { hasText: 'Edges' }).press('Enter');
  await button(page, 'Add an edge').press('Enter');
  await page.getByRole('menuitem', { name: 'Reviewer' }).press('Enter');
  await expect(page.locator('.react-flow__edge')).toHaveCount(1);
  await node(page, 'writer').press('ArrowDown');
  await expect
    .poll(async () => parse((await driver.savedTeams())[0]).agents[0]?.position.y)
    .toBeGreaterThan(0);

  await node(page, 'writer').press('Delete');
  await expect(node(page, 'reviewer')).toContainText('No lead');
  await button(page, 'Undo').press('Enter');
  await expect(node(page, 'writer').locator('.node-lead')).toBeVisible();
  await field(page, 'delegate edge from Writer to Reviewer').press('Enter');
  await page.keyboard.press('Delete');
  await expect(page.locator('.react-flow__edge')).toHaveCount(0);
});
