// A team's checks, with their recordings and cases, as files to export or import.
import { CASES_FILE, checksFolder } from './checks';
import { type Files, type Tree, readFiles } from './tree';

const CHECK_OR_RECORDING = /^[^/]+\.(check\.ya?ml|replies\.json)$/i;

/** The folder of checks for the team file at this path of a tree. */
export const checksPlace = (place: string): string => `${checksFolder(place).replaceAll('\\', '/')}/`;

export const checkFiles = (tree: Tree): Files =>
  readFiles(
    tree,
    tree.paths.filter((path) => CHECK_OR_RECORDING.test(path) || CASES_FILE.test(path)),
  );
