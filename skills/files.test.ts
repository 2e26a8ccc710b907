import { chmodSync, linkSync, statSync, symlinkSync } from 'node:fs';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import JSZip from 'jszip';
import { expect, test } from 'vitest';
import { skillDriver } from '../e2e/kit/skill-driver';
import { needs } from '../e2e/kit/system';
import { serveOnLoopback } from '../e2e/kit/temporary';
import { replaceOnce } from '../src-main/workspace/text/edit';
import { paginate } from './shared/text';

function pdfWith(text) {
  const stream = `BT /F1 12 Tf 20 100 Td (${text}) Tj ET`;
  return `%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length ${stream.length}>> stream\n${stream}\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF`;
}

function docxWith(text) {
  const body = `<w:body><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:body>`;
  const xml = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">${body}</w:document>`;
  return new JSZip().file('word/document.xml', xml).generateAsync({ type: 'uint8array' });
}

test('read_document gives the text of each format, and names what it cannot read', async () => {
  const html =
    '<style>p{}</style><nav>Menu</nav><h1>Tea &amp; cake</h1><script>x()</script><table><tr><td>a<td>1<tr><td>b<td>2</table>';
  const { run } = skillDriver({
    'work/a.PDF': pdfWith('Portable words'),
    'work/a.docx': await docxWith('Office words'),
    'work/a.html': html,
    'work/scan.pdf': pdfWith(''),
    'work/fake.pdf': 'not one',
    'work/fake.docx': 'not one',
    'work/a.bin': Buffer.from('89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489', 'hex'),
    'work/empty.md': '',
    'work/deep.html': `${'<div>'.repeat(1000)}floor`,
    'work/deeper.html': '<div>'.repeat(200_000),
  });
  const read = (path, more?) => run('read_document', { path, ...more });
  expect([await read('a.PDF'), await read('a.docx'), await read('empty.md')]).toEqual([
    'Portable words',
    'Office words',
    'empty.md is empty.',
  ]);
  expect(await read('a.html')).toBe('# Tea & cake\n\n| a | 1 |\n| --- | --- |\n| b | 2 |');
  expect(await read('deep.html')).toBe('floor');
  expect(await read('a.html', { source: true })).toBe(html);
  expect(await read('scan.pdf')).toContain('has no text');
  const causes = {
    'deeper.html': 'nested more',
    'fake.pdf': 'as PDF',
    'fake.docx': 'as DOCX',
    'a.bin': 'not text',
    absent: 'no file absent',
    '.': 'folder',
    '../x': 'outside',
  };
  for (const [path, cause] of Object.entries(causes)) await expect(read(path)).rejects.toThrow(cause);
});

test("a later part of a sheet begins with the sheet's name and header", async () => {
  const { run, approve, setup } = skillDriver();
  await approve('write_file', { path: 'a.xlsx', content: `Item,Sum\n${'Tea,12.50\n'.repeat(30)}` });
  setup.settings = { read_document: { page_chars: 200 } };
  expect(await run('read_document', { path: 'a.xlsx', page: 2 })).toMatch(
    /^--- sheet Sheet1 ---\n\| Item \| Sum \|\n(\| Tea \| 12\.50 \|\n)+\n\[Part 2 of 3\. For more, call again with page 3\.\]$/,
  );
});

test('fetch_url knows a PDF or DOCX by its content, whatever type the server states', async () => {
  const bodies = { '/pdf': pdfWith('Portable words'), '/docx': await docxWith('Office words') };
  let requests = 0;
  const base = await serveOnLoopback(({ url }, response) =>
    ++requests === 1
      ? response.writeHead(429, { 'retry-after': '0' }).end()
      : response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(bodies[url]),
  );
  const { run, setup } = skillDriver();
  setup.settings = { fetch_url: { allow_private: true } };
  expect(await run('fetch_url', { url: `${base}/pdf` })).toMatch(/\n\nPortable words$/);
  expect(await run('fetch_url', { url: `${base}/docx` })).toMatch(/\n\nOffice words$/);
});

test('read_document gives the same text however it was saved', async () => {
  const text = `name,note\n${'Ann,the meeting is in the morning\n'.repeat(3)}Zoë,in the café\n`;
  const forms = [
    text,
    `\uFEFF${text}`,
    text.replaceAll('\n', '\r\n'),
    Buffer.from(`\uFEFF${text}`, 'utf16le'),
    Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  ];
  const { run } = skillDriver(Object.fromEntries(forms.map((form, at) => [`work/${at}.csv`, form])));
  for (const at of forms.keys()) expect(await run('read_document', { path: `${at}.csv` })).toBe(text);
});

test("read_document pages, and repeats a table's header", async () => {
  const { run, setup } = skillDriver({ 'work/t.csv': `sep=,\nSales,\nid,name\n${'12345,abc\n'.repeat(30)}` });
  setup.settings = { read_document: { page_chars: 200 } };
  expect(await run('read_document', { path: 't.csv' })).toMatch(
    /abc\n\n\[Page 1 of 2\. For more, call again with page 2\.\]$/,
  );
  expect(await run('read_document', { path: 't.csv', page: 2 })).toMatch(
    /^id,name\n12345.*\[Page 2 of 2\.\]$/s,
  );
  await expect(run('read_document', { path: 't.csv', page: 3 })).rejects.toThrow('The last is 2');
});

test('pages lose nothing, and split no character', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('a', ' ', '\n', '😀'), maxLength: 200 }),
      fc.integer({ min: 2, max: 30 }),
      (text, size) => {
        const pages = paginate(text, size);
        expect(pages.join('')).toBe(text);
        for (const page of pages) expect(page.length <= size && page.isWellFormed()).toBe(true);
      },
    ),
    { seed: 1 },
  );
});

test('list_files and search_files see only what may be read', async () => {
  needs('symbolic links');
  const { run, at, setup } = skillDriver({
    'work/a.md': 'one\r\nThe Needle (1)\r\n',
    'work/docs/b.pdf': pdfWith('a needle'),
    'work/many.txt': 'hay\n'.repeat(60),
    'work/node_modules/x/c.md': 'needle',
    'work/.muster/db.md': 'needle',
    'outside/d.md': 'needle',
  });
  setup.data_folder = at('work/.muster');
  symlinkSync(at('outside'), at('work/folder'));
  symlinkSync(at('outside/d.md'), at('work/file.md'));
  expect(await run('list_files')).toBe('a.md\ndocs/b.pdf\nmany.txt');
  expect([
    await run('list_files', { pattern: '*.PDF' }),
    await run('list_files', { path: 'docs', pattern: '*.md' }),
  ]).toEqual(['docs/b.pdf', 'No files.']);
  expect(await run('search_files', { query: 'needle' })).toBe(
    'a.md:2: The Needle (1)\ndocs/b.pdf:1: a needle',
  );
  expect(await run('search_files', { query: 'e (', path: 'a.md' })).toBe('a.md:2: The Needle (1)');
  expect(await run('search_files', { query: 'hay' })).toMatch(/:50: hay\n\[There are more/);
  for (const name of ['list_files', 'search_files'])
    await expect(run(name, { query: 'e', path: 'folder' })).rejects.toThrow('outside');
});

test('the preview of write_file is the diff that it then makes', async () => {
  const lines = (word) => Array.from({ length: 3000 }, (_, at) => `${word} ${at}`).join('\n');
  const { preview, execute, read, at } = skillDriver();
  let before = '';
  for (const content of ['one\ntwo\n', 'one\n2', lines('old'), lines('new'), '']) {
    const args = { path: 'deep/a.ts', content };
    const shown = await preview('write_file', args);
    expect(shown).toMatchObject({
      title: 'Write deep/a.ts',
      format: 'diff',
      scope: `any file in the workspace ${at('work')}`,
    });
    expect(applyPatch(before, shown.body)).toBe(content);
    expect((await execute('write_file', args)).files).toEqual([
      { path: 'deep/a.ts', media_type: 'text/plain', size: content.length },
    ]);
    expect((before = read('work/deep/a.ts'))).toBe(content);
  }
});

test('writing is refused out of bounds, also in the preview, and does not reach through a hard link', async () => {
  const { preview, run, read, at } = skillDriver({ 'private.txt': 'mine', 'work/a.team.yaml': 'mine' });
  for (const name of ['write_file', 'edit_file']) {
    for (const path of ['../private.txt', 'a.team.yaml']) {
      const args = { path, content: 'x', old_text: 'mine', new_text: 'x' };
      for (const attempt of [preview, run])
        await expect(attempt(name, args)).rejects.toMatchObject({ problem: { code: 'not_permitted' } });
    }
  }
  linkSync(at('private.txt'), at('work/hard.txt'));
  await run('write_file', { path: 'hard.txt', content: 'x' });
  expect(read('private.txt')).toBe('mine');
});

test("edit_file keeps a file's BOM, line ends and mode", async () => {
  const { preview, run, read, at } = skillDriver({
    'work/a.sh': '\uFEFFone\r\ntwo\r\nthree\r\n',
  });
  chmodSync(at('work/a.sh'), 0o755);
  const args = { path: 'a.sh', old_text: 'one\ntwo', new_text: 'one\n$&' };
  expect((await preview('edit_file', args)).body).toContain('-two\r\n+$&\r\n');
  await run('edit_file', args);
  expect(read('work/a.sh')).toBe('\uFEFFone\r\n$&\r\nthree\r\n');
  needs('file modes');
  expect(statSync(at('work/a.sh')).mode & 0o777).toBe(0o755);
});

test.each([
  ['return a - b;', 'From line 2, the file has:\n  return a + b;'],
  ['2\t  return a + b;', 'without the numbers of its lines. From line 2'],
  ['nowhere', 'Read the file'],
  ['a', 'more than once'],
  ['', 'is empty'],
  ['}', 'are the same'],
])('an edit of %j says how to mend it', (oldText, advice) => {
  expect(() => replaceOnce('function add(a, b) {\n  return a + b;\n}', oldText, '}', 'add.js')).toThrow(
    advice,
  );
});

test('the user is warned of a file whose code page is in doubt', async () => {
  const { runner, setup } = skillDriver({
    'work/a.csv': Buffer.from('id;name;sum\r\n795;W\xEAgry;12\r\n796;lipiec sobota;3\r\n', 'latin1'),
  });
  const warnings = [];
  const call = {
    agentId: 'a',
    setup,
    signal: new AbortController().signal,
    warn: async (text) => void warnings.push(text),
  };
  await runner.execute({ ...call, name: 'read_document', arguments: { path: 'a.csv' } }, {});
  const sql = 'select name from data';
  await runner.execute({ ...call, name: 'query_table', arguments: { path: 'a.csv', sql } }, {});
  expect(warnings).toEqual([1, 2].map(() => expect.stringMatching(/^a\.csv: .*may be Windows-1250/)));
});
