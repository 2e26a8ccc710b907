import { posix, relative, sep } from 'node:path';
import type { Workspace } from 'muster/skill';

const WINDOWS = process.platform === 'win32';
const PYTHON = WINDOWS ? 'python' : 'python3';
/** By the file that shows it, the interpreter that has the project's packages. */
const ENVIRONMENTS = ['.venv', 'venv'].map((name): [string, string] => [
  `${name}/pyvenv.cfg`,
  WINDOWS ? `${name}\\Scripts\\python.exe` : `${name}/bin/python`,
]);
const NODE_TEST = /(^|\/)(test\/.*|test([-_][^/]*)?|[^/]*[._-](test|spec))\.[cm]?[jt]s$/;
const PYTHON_TEST = /(^|\/)(test[^/]*|[^/]*_test)\.py$/;
const MAX_NAMED_FILES = 200;
/** Hidden folders and installed packages hold other people's tests. */
const FOREIGN = /(^|\/)(\.[^/]+|site-packages)\//;
/** By the file that shows it, the command that tests a whole project. */
const TOOLS: [file: string, command: string][] = [
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['pom.xml', 'mvn -q test'],
  ['gradlew', WINDOWS ? 'gradlew test' : './gradlew test'],
  ['mix.exs', 'mix test'],
  ['Package.swift', 'swift test'],
  ['.rspec', 'bundle exec rspec'],
];
const RUNNERS: [lockFile: string, command: string][] = [
  ['pnpm-lock.yaml', 'pnpm test'],
  ['.yarnrc.yml', 'yarn test'],
  ['bun.lock', 'bun run test'],
];

/** A path as one argument, which neither the shell nor the runner takes for anything else. */
function argument(path: string): string {
  const plain = path.startsWith('-') ? `./${path}` : path;
  if (/^[\w./-]+$/.test(plain)) return plain;
  if (!WINDOWS) return `'${plain.replaceAll("'", String.raw`'\''`)}'`;
  if (/["%]/.test(plain)) throw new Error(`Rename ${path}: the shell cannot be given " or % safely.`);
  return `"${plain}"`;
}

/** The command that runs the tests at `path`, worked out from the files alone. */
export async function chooseCommand(workspace: Workspace, path: string): Promise<string> {
  const read = async (file: string): Promise<string> =>
    workspace.read(file).then(
      ({ text }) => text,
      () => '',
    );
  const target =
    relative(workspace.root, await workspace.resolve(path, 'read'))
      .split(sep)
      .join('/') || '.';
  const firstOf = async (table: typeof TOOLS): Promise<string | undefined> => {
    const there = await Promise.all(table.map(([file]) => workspace.file(file).catch(() => undefined)));
    return table.find((_, at) => there[at])?.[1];
  };
  const hasScript = hasTestScript(await read('package.json'));
  if (target === '.') {
    const command = hasScript ? ((await firstOf(RUNNERS)) ?? 'npm test') : await firstOf(TOOLS);
    if (command) return command;
  }
  const { files: all } = await workspace.list(path);
  const isFile = all[0] === target;
  const files = all.filter((file) => isFile || !FOREIGN.test(posix.relative(target, file)));
  const python = files.filter((file) => (isFile ? /\.py$/ : PYTHON_TEST).test(file));
  const node = files.filter((file) => (isFile ? /\.[cm]?[jt]sx?$/ : NODE_TEST).test(file));

  if (target !== '.' && hasTestScript(await read(posix.join(target, 'package.json')))) {
    return `npm --prefix ${argument(target)} test`;
  }
  if (node.length > 0 && hasScript) return `npm test -- ${named(node)}`;
  // A Python project may have scripts and their tests for its pages.
  if (node.length > 0 && node.length >= python.length) return `node --test ${named(node)}`;
  if (python.length === 0) {
    const goals = target === '.' ? await read('Makefile') : '';
    const goal = ['test', 'check'].find((name) => new RegExp(`^${name} *:(?!=)`, 'm').test(goals));
    if (goal) return `make ${goal}`;
    throw new Error('No tests were found. Write one, such as sum.test.js or test_sum.py, or give a command.');
  }
  const interpreter = (await firstOf(ENVIRONMENTS)) ?? PYTHON;
  if (python.length > MAX_NAMED_FILES) return `${interpreter} -m pytest -q ${argument(target)}`;
  const sources = await Promise.all(python.map(read));
  // pytest may not be installed, so it is used only for tests that need it.
  const plain = sources.every(
    (source) => /\bunittest\b/.test(source) && !/\bpytest\b|^def test/m.test(source),
  );
  return `${interpreter} -m ${plain ? 'unittest' : 'pytest -q'} ${named(python)}`;
}

function named(files: string[]): string {
  if (files.length > MAX_NAMED_FILES)
    throw new Error(`There are more than ${MAX_NAMED_FILES} test files. Give a path or a command.`);
  return files.map(argument).join(' ');
}

/** `npm init` writes a script that only fails. */
function hasTestScript(manifest: string): boolean {
  try {
    const script: unknown = JSON.parse(manifest.trim()).scripts?.test;
    return typeof script === 'string' && !script.includes('no test specified');
  } catch {
    return false;
  }
}
