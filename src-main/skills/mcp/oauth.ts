// OAuth for an MCP server. The official client does the protocol: discovery, registration, PKCE and its checks.
import { randomBytes } from 'node:crypto';
import {
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  OAuthError,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  auth,
  extractWWWAuthenticateParams,
  refreshAuthorization,
} from '@modelcontextprotocol/client';
import { fetch } from 'undici';
import { dispatcherFor } from '../../../skills/shared/proxy';
import { isLoopback } from '../../domain/addresses';
import { fail } from '../../domain/problem';
import type { OAuthSettings } from '../../protocol/team/team';

const REQUEST_MS = 30_000;
const REVOKED = ['invalid_grant', 'invalid_client', 'unauthorized_client'];

/** All that is needed to use a sign-in, and to renew it. */
export interface Credentials {
  tokens: StoredOAuthTokens;
  expires_at?: number;
  client: StoredOAuthClientInformation;
  discovery: OAuthDiscoveryState;
  resource?: string;
}

/** Each request may go to another host, and so through a proxy or not. */
const fetchFn: FetchLike = async (url, init) => {
  const dispatcher = dispatcherFor(new URL(url));
  try {
    const signal = AbortSignal.timeout(REQUEST_MS);
    const response = await fetch(url, { ...(init as object), dispatcher, signal });
    const body = await response.arrayBuffer();
    const { status, statusText } = response;
    return new Response(body.byteLength > 0 ? body : null, {
      status,
      statusText,
      headers: [...response.headers],
    });
  } finally {
    await dispatcher.destroy();
  }
};

const expiryOf = ({ expires_in }: StoredOAuthTokens): number | undefined =>
  expires_in ? Date.now() + expires_in * 1000 : undefined;

/** A refusal may say where the server's metadata is, and which scope it wants. */
async function challengeOf(serverUrl: string): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  const response = await fetchFn(serverUrl, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
  });
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
  return { resourceMetadataUrl, scope };
}

export interface Authorization {
  /** For the user's browser. */
  url: URL;
  state: string;
  /** Takes what the browser brought back. */
  finish(code: string, iss?: string): Promise<Credentials>;
}

export async function authorize(
  serverUrl: string,
  settings: OAuthSettings,
  redirectUrl: string,
): Promise<Authorization> {
  const { protocol, hostname } = new URL(serverUrl);
  if (protocol !== 'https:' && !isLoopback(hostname))
    fail('sign_in_failed', 'Its address is plain HTTP, where others on the network could read the token.');
  const { client_id, client_secret } = settings;
  const got: Partial<Credentials> = {
    client: client_id === undefined ? undefined : { client_id, client_secret },
  };
  const state = randomBytes(24).toString('base64url');
  let [verifier, url]: [string, URL | undefined] = ['', undefined];

  const provider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: 'Muster',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: client_secret ? undefined : 'none',
    },
    state: () => state,
    clientInformation: () => got.client,
    saveClientInformation: (client) => void (got.client = client),
    tokens: () => undefined,
    saveTokens: (tokens) => void (got.tokens = tokens),
    codeVerifier: () => verifier,
    saveCodeVerifier: (given) => void (verifier = given),
    discoveryState: () => got.discovery,
    saveDiscoveryState: (discovery) => void (got.discovery = discovery),
    saveResourceUrl: (resource) => void (got.resource = resource),
    redirectToAuthorization: (given) => void (url = given),
  };
  const challenge = await challengeOf(serverUrl);
  const options = { ...challenge, serverUrl, fetchFn, scope: settings.scope ?? challenge.scope };
  await auth(provider, options);
  // The server chose this address, and the system will be asked to open it.
  const page = url as URL | undefined;
  if (page?.protocol !== 'https:' && !(page?.protocol === 'http:' && isLoopback(page.hostname)))
    fail('sign_in_failed', 'Its page for signing in is no https address.');

  return {
    url: page,
    state,
    async finish(authorizationCode, iss) {
      await auth(provider, { ...options, authorizationCode, iss });
      const { tokens, client, discovery, resource } = got;
      if (!tokens || !client || !discovery) return fail('sign_in_failed', 'The server gave no token.');
      return { tokens, expires_at: expiryOf(tokens), client, discovery, resource };
    },
  };
}

/** Nothing, if only signing in again can help. It rejects where a later try may work. */
export async function renew(credentials: Credentials): Promise<Credentials | undefined> {
  const { tokens: old, client, discovery, resource } = credentials;
  if (!old.refresh_token) return undefined;
  try {
    const tokens = await refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      clientInformation: client,
      refreshToken: old.refresh_token,
      resource,
      fetchFn,
    });
    return { ...credentials, tokens, expires_at: expiryOf(tokens) };
  } catch (error) {
    if (error instanceof OAuthError && REVOKED.includes(error.code)) return undefined;
    throw error;
  }
}
