// The Dock and Linux's launchers start an app with a short PATH, which lacks the user's Python, npx and uvx.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { writeWhole } from '../../disk/write-whole';
import { attempt } from '../../domain/attempt';

const SHELL_MS = 5000;
/** Start-up files may print a greeting, so the answer stands between marks. sh, bash, zsh and fish all run this. */
const ASK = 'echo; echo MUSTER_PATH; /usr/bin/printenv PATH; echo MUSTER_END';
const ANSWER = /^MUSTER_PATH\n(.+)\nMUSTER_END$/m;

/** A terminal has given the PATH that the user wants, perhaps with a virtual environment first. */
export function lacksLoginPath({ TERM = '' }: NodeJS.ProcessEnv, platform: NodeJS.Platform): boolean {
  return platform !== 'win32' && ['', 'dumb', 'linux'].includes(TERM);
}

/** Nothing if the shell is missing, fails or hangs. */
function askShell(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return new Promise((resolve) => {
    // Version managers such as nvm set the PATH only in an interactive shell, which ignores SIGTERM.
    const shell = spawn(env.SHELL || '/bin/sh', ['-i', '-l', '-c', ASK], {
      env,
      stdio: ['ignore', 'pipe', 'ignore'],
      detached: true,
    });
    const timer = setTimeout(() => {
      shell.kill('SIGKILL');
      shell.stdout.destroy();
    }, SHELL_MS);
    let said = '';
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      said = (said + text).slice(-100_000);
      const path = ANSWER.exec(said)?.[1];
      if (path) resolve(path);
    });
    for (const ending of ['error', 'close'])
      shell.once(ending, () => {
        clearTimeout(timer);
        resolve(undefined);
      });
  });
}

/**
 * Puts the login shell's PATH before that of `env`. A shell can take a second, so its last answer is kept in `file`
 * and serves until the new one comes. Only the first launch waits.
 */
export async function adoptLoginPath(env: NodeJS.ProcessEnv, file: string): Promise<void> {
  const given = { ...env };
  const usual = [join(env.HOME ?? homedir(), '.local', 'bin'), '/opt/homebrew/bin', '/usr/local/bin'];
  const adopt = (login: string): void => {
    const folders = [login, given.PATH ?? '', ...usual].flatMap((list) => list.split(delimiter));
    env.PATH = [...new Set(folders.filter((folder) => isAbsolute(folder)))].join(delimiter);
  };
  const known = attempt(() => readFileSync(file, 'utf8'));
  adopt(known ?? '');
  const asked = askShell(given).then(async (answer) => {
    const login = answer ?? known ?? '';
    adopt(login);
    // If it cannot be kept, the next launch waits for the shell again.
    if (login !== known) await writeWhole(file, login).catch(() => undefined);
  });
  if (known === undefined) await asked;
}
