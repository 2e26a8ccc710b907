// The bundles that the system asks Muster to open, as after a double click on one.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from '../../domain/attempt';

/** The bundles among a program's arguments. Linux's file managers may give them as URLs. */
export function bundlesIn(argv: string[], folder: string): string[] {
  return argv
    .filter((word) => !word.startsWith('-') && /\.muster$/i.test(word))
    .map((word) => (/^file:\/\/\//i.test(word) ? pathOfUrl(word) : resolve(folder, word)));
}

/** For a URL that is no path, the import will say that there is no such file. */
const pathOfUrl = (url: string): string => attempt(() => fileURLToPath(url)) ?? url;
