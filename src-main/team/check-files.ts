// A team's checks and their recordings, as files to export or import.
import { parseDocument, visit } from 'yaml';
import { checksFolder } from './checks';
import { YAML_STYLE } from './format';
import { withoutKeys } from './keys';
import { type Files, type Tree, readFiles } from './tree';

const CHECK_OR_RECORDING = /^[^/]+\.(check\.ya?ml|replies\.json)$/i;

/** The folder of checks for the team file at this path of a tree. */
export const checksPlace = (place: string): string => `${checksFolder(place).replaceAll('\\', '/')}/`;

/** Value by value first, since a bare `[secret]` in YAML would be a list. */
function cleanFile(path: string, text: string, known: string[]): string {
  const clean = withoutKeys(text, known);
  const document = clean !== text && /\.ya?ml$/i.test(path) && parseDocument(text);
  if (!document || document.errors.length > 0) return clean;
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string') scalar.value = withoutKeys(scalar.value, known);
    },
  });
  return withoutKeys(document.toString(YAML_STYLE), known);
}

/** Copies a folder of checks without its secrets. */
export function copyChecks(tree: Tree, known: string[], note: (text: string) => void): Files {
  const paths = tree.paths.filter((path) => CHECK_OR_RECORDING.test(path));
  const files: Files = new Map();
  for (const [path, bytes] of readFiles(tree, paths)) {
    const text = bytes.toString();
    const clean = cleanFile(path, text, known);
    if (clean !== text) note(`${path} held a key, and has [secret] in its place.`);
    files.set(path, Buffer.from(clean));
  }
  return files;
}
