// The two forms of A2A over HTTP: JSON-RPC at /rpc, and HTTP+JSON at /rest.
import { AsyncLocalStorage } from 'node:async_hooks';
import {
  A2A_CONTENT_TYPE,
  A2A_VERSION_HEADER,
  SSE_HEADERS,
  formatSSEErrorEvent,
  formatSSEEvent,
} from '@a2a-js/sdk';
import {
  A2A_ERROR_CODE,
  ContentTypeNotSupportedError,
  RequestMalformedError,
  toRestErrorBody,
} from '@a2a-js/sdk/errors';
import { JsonRpcTransportHandler, ServerCallContext, validateVersion } from '@a2a-js/sdk/server';
import { UserBuilder, restHandler } from '@a2a-js/sdk/server/express';
import type { NextFunction, Request, Response } from 'express';
import { isTooDeep } from '../../domain/nesting';
import { fail } from '../../domain/problem';
import { MAX } from '../../protocol/limits';
import { type Call, Handler } from './handler';

const calls = new AsyncLocalStorage<Call>();
const handler = new Handler(() => calls.getStore() ?? fail('internal', 'No request is being served.'));
const rpc = new JsonRpcTransportHandler(handler);
const rest = restHandler({ requestHandler: handler, userBuilder: UserBuilder.noAuthentication });

/** A body that is no JSON throws a `SyntaxError`. */
function parse(request: Request, bytes: Buffer): unknown {
  if (bytes.length === 0) return undefined;
  if (request.headers['content-type'] && !request.is(['application/json', A2A_CONTENT_TYPE]))
    throw new ContentTypeNotSupportedError('The Content-Type must be application/json.');
  const body: unknown = JSON.parse(new TextDecoder().decode(bytes));
  if (isTooDeep(body))
    throw new RequestMalformedError(`A request may nest at most ${MAX.jsonDepth} levels deep.`);
  return body;
}

function rpcError(id: unknown, error: unknown): object {
  const unparsed = error instanceof SyntaxError && {
    code: A2A_ERROR_CODE.PARSE_ERROR,
    message: 'The body is not JSON.',
  };
  return {
    jsonrpc: '2.0',
    id: id ?? null,
    error: unparsed || JsonRpcTransportHandler.mapToJSONRPCError(error),
  };
}

/** The SDK's own middleware for this would print what a caller sent on the owner's terminal. */
export async function serveRpc(
  call: Call,
  bytes: Buffer,
  request: Request,
  response: Response,
): Promise<void> {
  let body: Record<string, unknown> = {};
  try {
    body = Object(parse(request, bytes)) as Record<string, unknown>;
    const context = new ServerCallContext({
      requestedVersion: request.header(A2A_VERSION_HEADER) || undefined,
    });
    validateVersion(context.requestedVersion, call.card, 'JSONRPC');
    const answer = await calls.run(call, () => rpc.handle(body, context));
    if (!(Symbol.asyncIterator in answer)) return void response.json(answer);
    for await (const event of answer) {
      if (!response.headersSent) response.set(SSE_HEADERS);
      response.write(formatSSEEvent(event));
    }
    response.end();
  } catch (error) {
    if (response.headersSent) response.end(formatSSEErrorEvent(rpcError(body.id, error)));
    else response.json(rpcError(body.id, error));
  }
}

export function serveRest(
  call: Call,
  bytes: Buffer,
  request: Request,
  response: Response,
  next: NextFunction,
): void {
  try {
    const body = parse(request, bytes) ?? {};
    if (typeof body !== 'object' || Array.isArray(body))
      throw new RequestMalformedError('The body must be an object.');
    // Muster has no tenants, and the SDK prints one that it does not expect.
    if (request.query.tenant) throw new RequestMalformedError('This agent has no tenants.');
    request.body = { ...body, tenant: undefined };
  } catch (error) {
    const cause = error instanceof SyntaxError ? new RequestMalformedError('The body is not JSON.') : error;
    const status = error instanceof ContentTypeNotSupportedError ? 415 : 400;
    return void response.status(status).json(toRestErrorBody(cause, status));
  }
  // A2A 1.0.0 prescribes application/json, where the SDK would answer with a later type unasked.
  const json = response.json.bind(response);
  const type = request.accepts('application/json', A2A_CONTENT_TYPE) || 'application/json';
  response.json = (body: unknown) => response.type(type) && json(body);
  calls.run(call, () => rest(request, response, next));
}
