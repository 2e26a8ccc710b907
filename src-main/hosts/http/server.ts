// The HTTP API. Nothing is read of a request's body until its key has been checked.
import express, { type NextFunction, type Request, type Response } from 'express';
import type { Api } from '../../protocol/api';
import { HTTP_MAX } from '../../protocol/commands/unattended/http-api';
import type { Listen } from '../../protocol/frames/outside';
import {
  type Listener,
  RateLimit,
  Refusal,
  bearerOf,
  goneOf,
  openListener,
  originOfHost,
  readBody,
} from '../../rpc/http-listener';
import { parseJson } from './body';
import { parseChatRequest } from './chat-request';
import { Completions, type RunTerms } from './completions';
import { sendError } from './errors';
import { callHook, showHookRun } from './hooks';

export interface HttpOptions extends Listen, RunTerms {
  /** The web pages that may call it. */
  origin?: string[];
}

function guard(api: Api, options: HttpOptions) {
  const rate = new RateLimit(HTTP_MAX.requestsPerMinute);
  return async (request: Request, response: Response, next: NextFunction): Promise<void> => {
    const { host, origin, authorization } = request.headers;
    response.set('X-Content-Type-Options', 'nosniff');
    if (!originOfHost(options, host)) throw new Refusal(403, 'Muster does not answer under that name.');
    if (origin !== undefined) {
      if (!options.origin?.includes(origin))
        throw new Refusal(403, 'A web page may call Muster only if "muster host --origin" names it.');
      response.set({ 'Access-Control-Allow-Origin': origin, Vary: 'Origin' });
      if (request.method === 'OPTIONS')
        return void response
          .set('Access-Control-Allow-Headers', request.get('Access-Control-Request-Headers') ?? '')
          .sendStatus(204);
    }
    const key = bearerOf(authorization);
    const isKnown = key !== undefined && (await api.call('http.admits', { key }));
    // Apart, so that those without the key cannot use up its share.
    rate.count(isKnown ? 'key' : '');
    if (!isKnown)
      throw new Refusal(
        401,
        key ? 'The API key is not right.' : 'Send the API key as "Authorization: Bearer KEY".',
      );
    next();
  };
}

const only = (method: string) => (_: Request, response: Response) => {
  response.set('Allow', method);
  throw new Refusal(405, `Use ${method}.`);
};

/** Serves the teams and webhooks that this host's engine has been given. */
export async function startHttpHost(api: Api, options: HttpOptions): Promise<Listener> {
  const completions = new Completions(api, { allow: options.allow, mode: options.mode });
  let closing = false;
  const app = express().disable('x-powered-by').disable('etag').use(guard(api, options));

  app
    .route('/v1/models')
    .get(async (_, response) => response.json({ object: 'list', data: await completions.models() }))
    .all(only('GET'));
  app.get('/v1/models/:name', async ({ params }, response) =>
    response.json(await completions.model(params.name)),
  );
  app
    .route('/v1/chat/completions')
    .post(async (request, response) => {
      const body = parseJson(new TextDecoder().decode(await readBody(request, response, HTTP_MAX.chatBytes)));
      await completions.complete(parseChatRequest(body), response, goneOf(response));
    })
    .all(only('POST'));
  app
    .route('/hooks/:name')
    .post((request, response) =>
      callHook(api, request, response, { gone: goneOf(response), isClosing: () => closing }),
    )
    .all(only('POST'));
  app.get('/hooks/:name/:run', (request, response) => showHookRun(api, request, response, goneOf(response)));
  app.use(() => {
    throw new Refusal(
      404,
      'Nothing is here. Muster serves /v1/models, /v1/chat/completions and /hooks/NAME.',
    );
  });
  // Express knows an error handler by its four parameters.
  app.use((error: unknown, _: Request, response: Response, _next: NextFunction) =>
    sendError(response, error),
  );

  const listener = await openListener(app, options, HTTP_MAX.connections);
  return {
    ...listener,
    async close() {
      closing = true;
      await listener.close();
      await completions.ended();
    },
  };
}
