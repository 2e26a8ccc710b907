import { readFileSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isMadeByMuster } from '../../src-main/domain/features/authorship';
import { readDocument } from '../../src-main/documents/read';
import { documentFrom } from '../../src-main/documents/write';
import { joinMessage } from '../../src-main/domain/files/attached';
import { FOLDER } from '../../src-main/domain/team/folder';
import { startTeam } from '../kit/engine-driver';
import { IS_WINDOWS } from '../kit/processes';
import { drawText, pdfOf } from '../kit/samples/documents';
import { call } from '../kit/scripted-model';
import { needs } from '../kit/system';

const made = async (path: string, text: string) =>
  (await documentFrom(path, text, () => Promise.reject()))!.bytes;
const CITING =
  'Press button 4 on the boiler [house.pdf, page 7]. Or button 9 [house.pdf, page 7]. Call us [house.pdf, page 1].';
const SUBJECTS = [/vacation|annual leave/i, /boiler|heating/i, /supplier/i];

test('a folder is searched by words and meaning as it changes, within its guards, and citations are checked', async () => {
  const embedded: string[] = [];
  const team = await startTeam(
    {
      local_only: ['hr'],
      model: { embedding: 'vectors:cloud' },
      agents: [
        { id: 'lead', skills: ['search_documents'] },
        { id: 'away', model: { name: 'big:cloud' }, skills: ['search_documents'] },
      ],
    },
    ({ results, task }) => {
      const [question] = task.split('\n');
      if (!results[0]) return [call('search_documents', { question, limit: 1 })];
      return question === 'heating' ? CITING : results[0];
    },
    {
      models: {
        scripted: ['completion', 'tools'],
        'big:cloud': ['completion', 'tools'],
        'vectors:cloud': ['embedding'],
      },
      embed: (text) => (embedded.push(text), [...SUBJECTS.map((words) => Number(words.test(text))), 0.3]),
      files: {
        'work/rules.md': '# Absence\n\nStaff get 28 days of annual leave.\n\n# Dress\n\nJeans are fine.',
        'work/hr/pay.txt': 'Ada earns 7141 ducats.',
        'work/secrets.txt': 'The walrus word is hunter2.',
        'work/late.txt': 'The narwhal word is swordfish.',
        'work/broken.docx': 'no Word file',
        'work/old.doc': 'x',
      },
    },
  );
  const at = (path: string) => join(team.workspace, path);
  writeFileSync(
    at('house.pdf'),
    pdfOf([...Array(6).fill('Welcome'), 'The boiler is reset with button 4.'].map((text) => drawText(text))),
  );
  writeFileSync(at('firms.xlsx'), await made('firms.xlsx', 'Supplier,Town\nOkapi Ltd,Leeds'));
  const indexes = join(team.home, 'cache', 'search');
  const stored = () =>
    readdirSync(indexes)
      .map((name) => readFileSync(join(indexes, name), 'latin1'))
      .join();
  const ask = async (question: string, more = {}) => JSON.parse((await team.run(question, more)).answer!);

  const first = await team.run('vacation');
  expect(JSON.parse(first.answer!).passages).toEqual([
    { source: '[rules.md, Absence]', text: 'Staff get 28 days of annual leave.' },
  ]);
  expect(first.state.finished?.warnings).toMatchObject([
    {
      code: 'not_read',
      message: expect.stringMatching(/broken\.docx cannot be read.*old\.doc.*Save it as DOCX/),
    },
  ]);
  const warnedInChat = async () =>
    (await team.run('vacation', { chat_id: first.chat_id })).state.finished?.warnings;
  expect(await warnedInChat()).toEqual([]);
  team.write('work/older.doc', 'x');
  expect(await warnedInChat()).toMatchObject([{ message: expect.stringContaining('older.doc') }]);
  rmSync(at('older.doc'));
  expect(await warnedInChat()).toEqual(first.state.finished?.warnings);
  expect((await ask('Okapi')).passages[0].source).toMatch(/^\[firms\.xlsx, sheet /);
  const [file = ''] = readdirSync(indexes).map((name) => join(indexes, name));
  if (!IS_WINDOWS) expect(statSync(file).mode & 0o77).toBe(0);

  // Local-only text is in the index by now.
  expect((await ask('ducats')).passages[0].text).toContain('7141');
  const away = await ask('ducats', { to: 'away' });
  expect(away.notes).toContain('Left out, because the user keeps them private: hr/pay.txt, secrets.txt.');
  needs('symbolic links');
  symlinkSync('../late.txt', at('hr/.env'));
  expect(JSON.stringify([away, embedded, await ask('narwhal')])).not.toMatch(
    /7141|hunter2|"text":"The narwhal/,
  );
  expect(stored()).not.toContain('hunter2');

  const cited = await team.run('heating');
  expect(cited.answer).toBe(
    'Press button 4 on the boiler [house.pdf, page 7]. Or button 9 [house.pdf, page 7, unsupported]. Call us [house.pdf, page 1, unsupported].',
  );
  expect(cited.state.finished?.warnings?.filter(({ code }) => code === 'unsupported_citation')).toHaveLength(
    2,
  );
  const show = (path: string) =>
    team.api.call('index.cited', { run_id: cited.run_id, path, place: 'page 7', claim: '' });
  const { passages, cited: index = -1 } = await show('house.pdf');
  expect(passages[index]).toEqual({ place: 'page 7', text: 'The boiler is reset with button 4.' });
  for (const path of ['secrets.txt', '../test.team.json'])
    await expect(show(path)).rejects.toThrow(/secret|outside/);

  embedded.length = 0;
  team.write(
    'work/rules.md',
    '# Absence\n\nStaff get 30 days of annual leave.\n\n# Dress\n\nJeans are fine.',
  );
  rmSync(at('firms.xlsx'));
  expect((await ask('vacation', { to: 'away' })).passages[0].text).toContain('30 days');
  expect(embedded).toEqual([expect.stringContaining('30 days'), 'vacation']);
  expect(JSON.stringify(await ask('Okapi'))).not.toContain('Leeds');

  const source = { base64: btoa('The quagga lives at number 12.') };
  const attached = await team.api.call('chat.attach', { team_path: team.path, name: 'zoo.txt', source });
  const withFile = await team.run(joinMessage('quagga', [attached]));
  expect(withFile.answer).toContain('[zoo.txt, line 1]');
  expect(JSON.stringify(await ask('quagga'))).not.toContain('number 12');
  await team.api.call('run.delete', { which: { chat_id: withFile.chat_id } });
  expect(stored()).not.toContain('quagga');

  writeFileSync(file, 'damaged '.repeat(1000));
  writeFileSync(join(indexes, 'unused.sqlite'), '');
  utimesSync(join(indexes, 'unused.sqlite'), 0, 0);
  embedded.length = 0;
  expect(await team.api.call('index.update', { team_path: team.path })).toMatchObject({
    meaning: { state: 'whole' },
  });
  expect(embedded.join()).toMatch(/^(?![^]*7141)[^]*Jeans/);
  expect(readdirSync(indexes)).not.toContain('unused.sqlite');
});

test('a small model is led to a cited answer, an exact total and a Word file, and is shown no tool', async () => {
  const queries = ['SELECT sum(price) FROM data', 'SELECT sum(amount) FROM data'];
  const team = await startTeam(
    { agents: FOLDER.agents },
    ({ body, prompt }) => {
      if (body.format) return JSON.stringify({ sql: queries.shift() });
      if (prompt.includes('Request: '))
        return '```markdown\n# Report\n\nA hotel in Oslo may cost 190.\n\nThe total is 99.\n```';
      if (prompt.includes('Madrid'))
        return prompt.includes('No document names Madrid.') ? 'I cannot say.' : undefined;
      return prompt.includes('gave:')
        ? 'The total amount is $1,230.50.'
        : 'A hotel in Oslo may cost 190 [made-up.pdf, page 3].';
    },
    {
      models: { scripted: ['completion'] },
      parameters: 3e9,
      files: {
        'work/sales.csv': 'Region;Amount\nNorth;1.200,25\nSouth;30,25\n',
        'work/report.docx': 'Mine',
        'work/Notes.md': 'Mine',
      },
    },
  );
  const policy = '# Travel\n\n| City | Hotel limit |\n| --- | --- |\n| Oslo | 190 |\n| Rome | 140 |';
  writeFileSync(join(team.workspace, 'policy.docx'), await made('policy.docx', policy));

  const { answer, chat_id, run_id } = await team.run('What may a hotel in Oslo cost?');
  expect(answer).toBe('A hotel in Oslo may cost 190 [policy.docx, Travel].');
  expect(isMadeByMuster(await team.state(run_id))).toBe(false);
  expect((await team.run('What is the total amount of sales?', { chat_id })).answer).toBe(
    'The total amount is 1,230.50 [sales.csv].',
  );
  const saved = await team.run('Save both as a Word report.', { chat_id, allow: ['*'] });
  expect(saved.answer).toMatch(/^Saved report-2\.docx, since there is a report\.docx already/);
  const { sections } = await readDocument(
    readFileSync(join(team.workspace, 'report-2.docx')),
    'report-2.docx',
  );
  expect(sections[0]?.text).toMatch(/190 \[policy\.docx, Travel\][^]*99 \[sales\.csv.*, unsupported\]/);
  expect(sections[0]?.text).toContain('The total amount is 1,230.50');
  expect(team.model.requests).toHaveLength(5);
  expect(team.model.requests[1].prompt).toContain('| South | 30.25 |');
  expect(team.model.requests.map(({ prompt }) => prompt).join()).not.toMatch(
    /search_documents|query_table|write_file/,
  );
  expect((await team.run('What may a hotel in Madrid cost?')).answer).toMatch(
    /^I cannot say\.\n\nNearest passages: .*\[policy\.docx, Travel\]/,
  );
  await team.run('Save that as notes.md.', { chat_id, allow: ['*'] });
  expect(readdirSync(team.workspace)).toEqual(expect.arrayContaining(['Notes.md', 'notes-2.md']));
});

test('a second question keeps its passage, although a table answers the first', async () => {
  const team = await startTeam(
    { agents: FOLDER.agents },
    ({ body }) => (body.format ? '{"sql": "SELECT sum(amount) FROM data"}' : 'It is 30.'),
    {
      parameters: 3e9,
      files: {
        'work/sales.csv': 'Region,Amount\nNorth,10\nNorth,20\n',
        'work/travel.md': 'Taxis are not refunded.',
      },
    },
  );
  await team.run('What is the total amount of sales for the region North, and are taxis paid?');
  expect(team.model.calls.at(-1)!.prompt).toMatch(/Taxis are not refunded[^]*gave:/);
});
