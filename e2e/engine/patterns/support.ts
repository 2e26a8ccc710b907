import type { ServerResponse } from 'node:http';
import type { ModelCall, ToolCall } from '../../support/scripted-model';

/** A model call that fails, and is not worth trying again. */
export const broken = (response: ServerResponse) =>
  response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":"boom"}');

/** Makes the calls, and then answers with the last result. */
export const callThenAnswer = ({ results }: ModelCall, ...calls: ToolCall[]) => results.at(-1) ?? calls;
