// ripgrep only names the files that match. Each is then read through `Reader` and matched again, so a withheld file
// leaves no trace in a result.
import { execFile } from 'node:child_process';
import { fail, toProblem } from '../../domain/problem';

const MAX_SECONDS = 60;
const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
/** The second engine is taken only for look-around and back-references. */
const ALWAYS = ['--no-config', '--no-messages', '--no-ignore-messages', '--engine=auto', '--smart-case'];

interface Options {
  cwd: string;
  signal?: AbortSignal;
  input?: string;
}

/** What ripgrep prints. A file that it cannot open is passed over. */
export async function ripgrep(args: string[], { cwd, signal, input = '' }: Options): Promise<string> {
  const { rgPath } = await import('@vscode/ripgrep').catch((error: unknown) =>
    fail('skill_failed', `ripgrep is missing from this install of Muster. ${toProblem(error).message}`),
  );
  const options = {
    cwd,
    signal,
    timeout: MAX_SECONDS * 1000,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
  };
  const { error, stdout, stderr } = await new Promise<{
    error: { code?: unknown; killed?: boolean; message: string } | null;
    stdout: string;
    stderr: string;
  }>((resolve) => {
    execFile(rgPath, [...ALWAYS, ...args], options, (cause, out, err) =>
      resolve({ error: cause, stdout: out, stderr: err }),
    )
      // It stops reading once it has enough.
      .stdin?.on('error', () => {})
      .end(input);
  });
  if (!error || error.code === 1 || (error.code === 2 && stderr === '')) return stdout;
  signal?.throwIfAborted();
  if (error.code === 2) {
    // Where both engines refuse a pattern, the first says best why.
    const cause = /^error: (.+)/m.exec(stderr)?.[1] ?? stderr.replace(/^rg: /, '').split('\n')[0];
    fail('invalid_call', `That is not a regular expression for one line: ${cause}`);
  }
  if (error.killed) fail('timeout', `The search took more than ${MAX_SECONDS} seconds. Narrow its path.`);
  return fail('skill_failed', `ripgrep failed: ${error.message}`);
}
