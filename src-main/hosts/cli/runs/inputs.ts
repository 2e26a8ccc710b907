import { createInterface } from 'node:readline/promises';
import { InvalidArgumentError, Option } from 'commander';
import { fail } from '../../../domain/problem';
import { type InputValues, missingInputs, valuesOf } from '../../../domain/team/inputs';
import type { Api } from '../../../protocol/api';
import type { Team } from '../../../protocol/team/team';
import { harmless } from '../output';

export const inputOption = (): Option =>
  new Option('--input <name=value>', 'a value for one of the team’s inputs; may be repeated').argParser(
    (written, earlier: InputValues | undefined) => {
      const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(written) ?? [];
      if (name === undefined) throw new InvalidArgumentError('Write it as name=value.');
      return { ...earlier, [name.trim()]: value };
    },
  );

/** Adds the values that are missing, by asking on the terminal. */
export async function askForInputs(
  api: Api,
  team: Team,
  given: InputValues = {},
  chat_id?: string,
): Promise<InputValues> {
  const earlier = team.inputs && chat_id ? await api.call('chat.inputs', { chat_id }) : undefined;
  const missing = missingInputs(team, valuesOf(team, given, earlier));
  if (missing.length === 0) return given;
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    fail('bad_input', `The team needs a value for ${missing.join(', ')}.`, {
      hint: `Add ${missing.map((name) => `--input ${name}=VALUE`).join(' ')}`,
    });
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const values = { ...given };
  try {
    for (const name of missing) {
      const about = team.inputs?.[name]?.description;
      values[name] = await terminal.question(harmless(`${name}${about ? ` (${about})` : ''}: `));
    }
  } finally {
    terminal.close();
  }
  return values;
}
