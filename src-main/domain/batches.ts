export const BATCH_CHAT = 'batch-';

/** Each row's run has a chat of its own, which is not listed among the user's. */
export const isBatchChat = (chatId: string): boolean => chatId.startsWith(BATCH_CHAT);

export const chatOfRow = (batchId: string, runId: string): string => `${BATCH_CHAT}${batchId}-${runId}`;
