import type { Trial } from '../protocol/team/checks';

export const CHECK_CHAT = 'check-';

/** A check's run has a chat of its own, which is not listed among the user's. */
export const isCheckChat = (chatId: string): boolean => chatId.startsWith(CHECK_CHAT);

export const passesIn = (trials: Trial[]): number =>
  trials.filter(({ verdict }) => verdict === 'passed').length;

/** Rounded down, so that only a full pass reads as 100%. */
export function passRateOf(trials: Trial[]): { count: string; percent: string } {
  const passes = passesIn(trials);
  return { count: `${passes}/${trials.length}`, percent: `${Math.floor((100 * passes) / trials.length)}%` };
}
