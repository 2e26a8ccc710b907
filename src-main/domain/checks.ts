import type { Trial } from '../protocol/team/checks';

export const CHECK_CHAT = 'check-';

/** A check's run has a chat of its own, which is not listed among the user's. */
export const isCheckChat = (chatId: string): boolean => chatId.startsWith(CHECK_CHAT);

export const passesIn = (trials: Trial[]): number =>
  trials.filter(({ verdict }) => verdict === 'passed').length;
