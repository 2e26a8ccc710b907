// Requests to a published team, as any A2A client makes them.

export const message = (words: string, more = {}) => ({
  message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text: words }], ...more },
});

export const rpcBody = (method: string, params: unknown) =>
  JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });

export function post(url: string, credential: string | undefined, body: string, headers = {}) {
  const authorization = credential && { authorization: `Bearer ${credential}` };
  return fetch(url, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0', ...authorization, ...headers },
  });
}
