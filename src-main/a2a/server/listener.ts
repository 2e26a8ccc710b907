import { AgentCard } from '@a2a-js/sdk';
import express, { type NextFunction, type Request, type Response, Router } from 'express';
import { attempt } from '../../domain/attempt';
import { type Listen, OUTSIDE_MAX } from '../../protocol/frames/outside';
import { type Listener, Refusal, goneOf, openListener, readBody } from '../../rpc/http-listener';
import { CARD_PATH, digestOf } from '../wire';
import { AccessControl } from './access';
import { serveRest, serveRpc } from './bindings';
import { cardOf } from './card';
import type { ListenerOptions, Offer } from './contracts';
import type { Call } from './handler';

/** Proxies close a stream that is silent, and a revoked key must not go on listening. */
const KEEP_ALIVE_MS = 3000;

/** Express knows an error handler by its four parameters. */
function refuse(error: unknown, _request: Request, response: Response, _next: NextFunction): void {
  if (response.headersSent) return void response.destroy();
  const unknown = error instanceof URIError ? new Refusal(400, 'The path is not valid.') : undefined;
  const { status, message } =
    error instanceof Refusal ? error : (unknown ?? new Refusal(503, 'The team is not available.'));
  if (status === 401) response.set('WWW-Authenticate', 'Bearer');
  if (status === 429) response.set('Retry-After', '60');
  response.status(status).json({ error: { code: status, message } });
}

/** The routes of one agent. */
function routesOf({ api, keyring, inner, offer }: ListenerOptions, access: AccessControl): Router {
  async function find(request: Request): Promise<{ found: Offer; card: AgentCard }> {
    const name = request.params.name === undefined ? undefined : String(request.params.name);
    const found = await offer(name);
    if (!found) throw new Refusal(404, 'There is no public agent here.');
    const path = name === undefined ? '' : `/agents/${encodeURIComponent(name)}`;
    return { found, card: cardOf(found.profile, access.basesOf(request)[0] + path) };
  }

  async function open(request: Request, response: Response): Promise<[Call, Buffer]> {
    const signal = goneOf(response);
    const { key_id, name, claims } = await access.admit(request, request.originalUrl);
    if (!inner) access.count(key_id);
    const bytes = await readBody(request, response, OUTSIDE_MAX.requestBytes);
    if (claims && claims.digest !== digestOf(bytes))
      throw new Refusal(401, 'The token is for another request.');
    const caller = { key_id, name, origin: inner ? claims?.origin : undefined };
    const { found, card } = await find(request);
    const keepAlive = setInterval(() => {
      if (signal.aborted || response.writableEnded) return clearInterval(keepAlive);
      if (!attempt(() => keyring.find(key_id))) response.destroy();
      else if (response.headersSent) response.write(': pulse\n\n');
    }, KEEP_ALIVE_MS).unref();
    return [{ api, card, caller, callerTasks: found.tasksOf(caller), signal }, bytes];
  }

  const routes = Router({ mergeParams: true });
  routes.get(CARD_PATH, async (request, response) => {
    if (inner) await access.admit(request, request.originalUrl);
    else access.count('');
    response.set('Cache-Control', 'max-age=60').json(AgentCard.toJSON((await find(request)).card));
  });
  routes.post('/rpc', async (request, response) =>
    serveRpc(...(await open(request, response)), request, response),
  );
  const rest = Router({ mergeParams: true }).use(async (request, response, next) =>
    serveRest(...(await open(request, response)), request, response, next),
  );
  return routes.use('/rest', rest);
}

/** Serves one agent at the root, and others under `/agents/NAME`. It binds to loopback unless `host` says otherwise. */
export async function listen(options: ListenerOptions, wanted: Listen): Promise<Listener> {
  const access = new AccessControl(wanted, options.keyring);
  const routes = routesOf(options, access);
  const app = express()
    .disable('x-powered-by')
    .use((request, response, next) => {
      access.basesOf(request);
      response.set('X-Content-Type-Options', 'nosniff');
      next();
    })
    .use('/agents/:name', routes)
    .use(routes)
    .use((_request, _response, next) =>
      next(new Refusal(404, `Nothing is here. The card is at ${CARD_PATH}.`)),
    )
    .use(refuse);
  return openListener(app, wanted, OUTSIDE_MAX.connections);
}
