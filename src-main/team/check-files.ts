// A team's checks and their recordings, as files to export or import.
import { checksFolder } from './checks';
import { withoutKeys } from './secrets';
import { type Files, type Tree, checkSize } from './tree';

const CHECK_OR_RECORDING = /^[^/]+\.(check\.ya?ml|replies\.json)$/i;

/** The folder of checks for the team file at this path of a tree. */
export const checksPlace = (place: string): string => `${checksFolder(place).replaceAll('\\', '/')}/`;

/** Copies a folder of checks without its secrets. */
export function copyChecks(tree: Tree, known: string[], note: (text: string) => void): Files {
  const paths = tree.paths.filter((path) => CHECK_OR_RECORDING.test(path));
  checkSize(
    paths.reduce((sum, path) => sum + tree.sizeOf(path), 0),
    paths.length,
  );
  const files: Files = new Map();
  for (const path of paths) {
    const text = tree.read(path).toString();
    const clean = withoutKeys(text, known);
    if (clean !== text) note(`${path} held a key, and has [secret] in its place.`);
    files.set(path, Buffer.from(clean));
  }
  return files;
}
