// Runs code that a model wrote.
import { spawnSync } from 'node:child_process';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Ended, runProgram } from './program';

const LIMIT_MS = 30_000;
const SANDBOX = 'bwrap --ro-bind / / --dev /dev --tmpfs /tmp --unshare-all --die-with-parent'.split(' ');

let sandboxWorks: boolean | undefined;

function sandboxFor(folder: string): string[] {
  sandboxWorks ??= spawnSync('bwrap', [...SANDBOX.slice(1), 'python3', '-V']).status === 0;
  return sandboxWorks ? [...SANDBOX, '--bind', folder, folder] : [];
}

/** Runs a program in a copy of the workspace. Under bubblewrap, it has no network and can write nowhere else. */
export async function runInCopy(command: string[], workspace: string): Promise<Ended> {
  const cwd = await mkdtemp(join(tmpdir(), 'muster-judge-'));
  try {
    await cp(workspace, cwd, { recursive: true, filter: (path) => !path.endsWith('__pycache__') });
    return await runProgram([...sandboxFor(cwd), ...command], { cwd, signal: AbortSignal.timeout(LIMIT_MS) });
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

export const runPython = (code: string, workspace: string): Promise<Ended> =>
  runInCopy(['python3', '-c', code], workspace);

export function pythonBlocks(text: string): string[] {
  return [...text.matchAll(/^([ \t]*)```(\w*)[^\n]*\n([^]*?)(?:^[ \t]*```|(?![^]))/gm)]
    .filter(([, , language = '']) => /^(py|python3?)?$/i.test(language))
    .map(([, indent, , code = '']) => code.replace(new RegExp(`^${indent}`, 'gm'), ''));
}

/** The code of an answer as a user would paste it into a file: without the calls that show it off. */
export async function definitionsIn(answer: string, workspace: string): Promise<string> {
  const blocks = pythonBlocks(answer);
  const { stdout } = await runPython(
    `import ast
for block in ${JSON.stringify(blocks.length > 0 ? blocks : [answer])}:
    try:
        body = ast.parse(block).body
    except SyntaxError:
        continue
    defined = {node.name for node in body if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
    for node in body:
        uses = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        is_constant = defined and isinstance(node, ast.Assign) and not uses & (defined | {"input"})
        if is_constant or isinstance(node, (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)):
            print(ast.unparse(node))`,
    workspace,
  );
  return stdout;
}
