// An MCP server behind OAuth, with its own authorization server. It checks all that a strict one would.
import { createHash, randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer, createMcpHandler } from '@modelcontextprotocol/server';
import { listen } from './loopback';

/** A client that is known without registering. */
export const KNOWN_CLIENT = { client_id: 'known', client_secret: 'known-secret' };

export async function startOAuthMcp() {
  const redirects = new Map<string, string>();
  const codes = new Map<string, URLSearchParams>();
  const state = {
    access: new Set<string>(),
    refresh: new Set<string>(),
    /** Every token that was ever given out. */
    issued: [] as string[],
    renewals: 0,
    denies: false,
    isDown: false,
  };

  const mcp = toNodeHandler(
    createMcpHandler(() => {
      const server = new McpServer({ name: 'tracker', version: '1' });
      // As a careless server might, it repeats the token.
      server.registerTool('whoami', { annotations: { readOnlyHint: true } }, () => ({
        content: [{ type: 'text', text: `Ada, with ${[...state.access].at(-1)}` }],
      }));
      return server;
    }),
  );

  function grant(form: URLSearchParams, authorization = ''): [number, object] {
    if (state.isDown) return [503, { error: 'temporarily_unavailable' }];
    const [client_id, secret] = authorization
      ? atob(authorization.slice('Basic '.length)).split(':')
      : [form.get('client_id')];
    if (
      client_id === KNOWN_CLIENT.client_id
        ? secret !== KNOWN_CLIENT.client_secret
        : !redirects.has(client_id!)
    )
      return [401, { error: 'invalid_client' }];
    const asked = codes.get(form.get('code') ?? '');
    codes.delete(form.get('code') ?? '');
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    const isRenewal = form.get('grant_type') === 'refresh_token';
    const isValid = isRenewal
      ? state.refresh.delete(form.get('refresh_token')!)
      : asked?.get('code_challenge') === challenge && asked.get('redirect_uri') === form.get('redirect_uri');
    if (!isValid || form.get('resource') !== `${url}/mcp`) return [400, { error: 'invalid_grant' }];
    const [access_token, refresh_token] = [randomUUID(), randomUUID()];
    state.access.add(access_token);
    state.refresh.add(refresh_token);
    state.issued.push(access_token, refresh_token);
    if (isRenewal) state.renewals += 1;
    return [200, { access_token, refresh_token, token_type: 'Bearer', expires_in: 3600 }];
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { pathname, searchParams: query } = new URL(request.url!, url);
    const send = (status: number, body: object, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    if (pathname === '/about') return send(200, { resource: `${url}/mcp`, authorization_servers: [url] });
    if (pathname === '/.well-known/oauth-authorization-server')
      return send(200, {
        issuer: url,
        authorization_endpoint: `${url}/authorize`,
        token_endpoint: `${url}/token`,
        registration_endpoint: `${url}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        token_endpoint_auth_methods_supported: ['none', 'client_secret_basic'],
      });
    if (pathname === '/register') {
      const [client, client_id]: [any, string] = [await json(request), randomUUID()];
      redirects.set(client_id, client.redirect_uris[0]);
      return send(201, { ...client, client_id });
    }
    if (pathname === '/authorize') {
      const [client, back, code] = [query.get('client_id')!, query.get('redirect_uri')!, randomUUID()];
      if (
        query.get('scope') !== 'read' ||
        (client !== KNOWN_CLIENT.client_id && redirects.get(client) !== back)
      )
        return send(400, {});
      codes.set(code, query);
      const answer = state.denies ? 'error=access_denied' : `code=${code}`;
      return send(302, {}, { location: `${back}?${answer}&state=${query.get('state')}` });
    }
    if (pathname === '/token')
      return send(...grant(new URLSearchParams(await text(request)), request.headers.authorization));
    if (pathname !== '/mcp') return send(404, {});
    if (state.access.has(request.headers.authorization?.slice('Bearer '.length) ?? ''))
      return mcp(request, response);
    return send(401, {}, { 'www-authenticate': `Bearer resource_metadata="${url}/about", scope="read"` });
  }

  const { url, close } = await listen((request, response) => void serve(request, response));
  return Object.assign(state, { url: `${url}/mcp`, close });
}
