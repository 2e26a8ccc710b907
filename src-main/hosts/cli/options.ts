// Arguments, options and their parsers, for several commands each.
import { type Command, InvalidArgumentError, Option } from 'commander';

const TEAM = 'a team file, in YAML or JSON';
export const RUN = 'a run id, or enough of its start to tell it apart';

/** Adds a command whose first argument is a team. */
export const commandOnTeam = (parent: Command, name: string, description: string): Command =>
  parent.command(name).description(description).argument('<team>', TEAM);

/** Adds a command whose first argument is a run. */
export const commandOnRun = (parent: Command, name: string, description: string): Command =>
  parent.command(name).description(description).argument('<run>', RUN);

/** Takes a choice in any letter case. */
export function oneOf<Choice extends string>(choices: readonly Choice[]): (value: string) => Choice {
  return (value) => {
    const choice = choices.find((one) => one === value.toLowerCase());
    if (choice) return choice;
    throw new InvalidArgumentError(`Choose from: ${choices.join(', ')}.`);
  };
}

/** `advice` is the error for a text that does not fit. */
export function numberThat(
  fits: (value: number, text: string) => boolean,
  advice: string,
): (text: string) => number {
  return (text) => {
    if (fits(Number(text), text)) return Number(text);
    throw new InvalidArgumentError(advice);
  };
}

export function wholeNumber(
  least: number,
  most = Infinity,
  what = 'Give a whole number',
): (value: string) => number {
  const advice = `${what} from ${least} ${most === Infinity ? 'up' : `to ${most}`}.`;
  return numberThat((value, text) => /^\d+$/.test(text) && value >= least && value <= most, advice);
}

export const toPort = wholeNumber(1, 65_535, 'A port is a number');
/** 0 takes a free one. */
export const toAnyPort = wholeNumber(0, 65_535, 'A port is a number');

export const allowOption = (): Option =>
  new Option(
    '--allow <skills>',
    'skills that need no approval, with commas between them; "*" is all, and "run_command(npm test)" the commands that begin so',
  ).argParser((value, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    ...(value.match(/[^\s,(]*\([^)]*\)?|[^\s,]+/g) ?? []),
  ]);

/** For an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export interface JsonOption {
  json?: boolean;
}
