import { join } from 'node:path';

/**
 * Where Node keeps the compiled code of Muster's own files, from version 22 on. It checks each entry against its
 * source. Entries go by path, and an AppImage has a new path at each launch, so that would only fill the folder.
 */
export function codeCacheIn(home: string): string | undefined {
  return process.env.APPIMAGE ? undefined : join(home, 'cache', 'code');
}
