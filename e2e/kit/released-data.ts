import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { journalOf, withSqlite } from './journal';
import { ROOT, writerIn } from './paths';

const RELEASED = join(ROOT, 'e2e', 'recovery', 'released', '5cf87e0');

/** Copies what release 5cf87e0 stored into `folder`, with its placeholders filled in. Gives the data folder. */
export async function copyReleasedData(folder: string, modelUrl: string) {
  const fill = (text: string) =>
    text.replaceAll('/@@@@FOLDER@@@@', folder).replaceAll('http://@@@@@MODEL@@@@@', modelUrl);

  for (const name of readdirSync(RELEASED, { recursive: true, encoding: 'utf8' })) {
    if (statSync(join(RELEASED, name)).isDirectory()) continue;
    const bytes = readFileSync(join(RELEASED, name));
    writerIn(folder)(name, name.endsWith('.sqlite') ? bytes : fill(String(bytes)));
  }
  const home = join(folder, 'home');
  await withSqlite(journalOf(home), (sqlite) => {
    sqlite.function('fill', fill);
    const columns = `SELECT t.name AS tableName, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
      WHERE t.type = 'table'`;
    for (const { tableName, name } of sqlite.prepare(columns).all())
      sqlite.exec(`UPDATE ${tableName} SET "${name}" = fill("${name}") WHERE "${name}" LIKE '%@@@@%'`);
  });
  return home;
}
