import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILD } from '../../kit/paths';

/** A text of the SDK's, of Express's, of jose's, of viem's and of x402's. */
const MARKS = [
  'TASK_STATE_UNSPECIFIED',
  'trust proxy',
  'ERR_JWT_EXPIRED',
  'https://viem.sh',
  'Facilitator verify failed',
];
const STATIC = /^(?:import|export)[^;\n(]*?["'](\.[^"']+)["']/gm;
const ANY = /(?:from |import\(?\s*)["'](\.[^"']+\.js)["']/g;

/** Which of those libraries are in the files that an entry reaches. */
function librariesOf(entry: string, imports: RegExp) {
  const files = new Set([join(BUILD, entry)]);
  let code = '';
  for (const file of files) {
    const text = readFileSync(file, 'utf8');
    code += text;
    for (const [, path] of text.matchAll(imports))
      if (existsSync(join(dirname(file), path!))) files.add(join(dirname(file), path!));
  }
  return MARKS.filter((mark) => code.includes(mark));
}

test('no process loads the libraries of A2A or of payments at its start', () => {
  for (const entry of ['agent.js', 'cli.js', 'electron.js', 'chunks/engine.js'])
    expect(librariesOf(entry, STATIC), entry).toEqual([]);
  expect(librariesOf('electron.js', ANY)).toEqual(MARKS);
});
