import type { LocalContext, Preview, Setting } from 'muster/skill';

export const COMMAND_SETTINGS: Record<string, Setting> = {
  timeout_seconds: { type: 'number', default: 120, description: 'A command is ended after this long.' },
  network: { type: 'boolean', default: false, description: 'Let commands use the network.' },
};

/** The scope names the protection too, so that "allow always" does not outlast it. */
export async function previewCommand(
  title: string,
  command: string,
  { shell, settings }: LocalContext,
): Promise<Preview> {
  const shown = { title, format: 'command', body: command } as const;
  const scope = `the command \`${command}\``;
  const sandbox = await shell.sandbox();
  if (!sandbox) {
    const advice = process.platform === 'linux' ? ' A working bubblewrap would give it one.' : '';
    const note = `This machine has no sandbox, so the command can do anything that you can.${advice}`;
    return { ...shown, scope: `${scope}, with no sandbox`, note, unprotected: true };
  }
  const network = settings.network ? 'can use the network' : 'has no network';
  const note = `Runs in a sandbox (${sandbox}): it can write only in the workspace, and ${network}.`;
  return { ...shown, scope: settings.network ? `${scope}, with the network` : scope, note };
}

interface Outcome {
  exit_code: number | null;
  output: string;
  timed_out?: true;
}

export async function runCommand(command: string, { shell, settings }: LocalContext): Promise<Outcome> {
  const options = { timeoutSeconds: Number(settings.timeout_seconds), network: settings.network === true };
  const { exitCode, output, timedOut } = await shell.run(command, options);
  return {
    exit_code: exitCode,
    ...(timedOut && { timed_out: true }),
    output,
  };
}

/** One that ends at once gives its outcome, as any command does. */
export async function startCommand(
  command: string,
  { shell, settings }: LocalContext,
): Promise<Outcome | { background_id: number; output: string; note: string }> {
  const { exitCode, output, backgroundId } = await shell.run(command, {
    background: true,
    network: settings.network === true,
  });
  if (backgroundId === undefined) return { exit_code: exitCode, output };
  return {
    background_id: backgroundId,
    output,
    note: 'It runs until the team has answered. Use read_command or stop_command.',
  };
}
