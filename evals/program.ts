import { type SpawnOptions, spawn } from 'node:child_process';

const GRACE_MS = 10_000;

interface Options extends Pick<SpawnOptions, 'cwd' | 'env' | 'signal'> {
  input?: string;
}

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
  seconds: number;
}

/** Runs a program to its end. The signal asks it to end, and it is killed if it does not. */
export function runProgram(command: string[], { input, signal, ...options }: Options = {}): Promise<Ended> {
  const [file = '', ...args] = command;
  const started = performance.now();
  const child = spawn(file, args, options);
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  // A program may end without reading its input.
  child.stdin.on('error', () => undefined).end(input);
  const stop = (): void => {
    child.kill('SIGTERM');
    setTimeout(() => {
      child.kill('SIGKILL');
      child.stdout.destroy();
      child.stderr.destroy();
    }, GRACE_MS).unref();
  };
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code) => {
      signal?.removeEventListener('abort', stop);
      resolve({ code, ...output, seconds: (performance.now() - started) / 1000 });
    });
  });
}
