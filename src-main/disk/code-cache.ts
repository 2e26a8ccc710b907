import { join } from 'node:path';

/** Where Node keeps the compiled code of Muster's own files, from version 22 on. It checks each entry against its source. */
export function codeCacheIn(home: string): string {
  return join(home, 'cache', 'code');
}
