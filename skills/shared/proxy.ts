// HTTP_PROXY, HTTPS_PROXY and NO_PROXY, for searches, pages and MCP servers.
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { isNearby } from './nearby';

function addressIn(variable: string): string {
  const value = (process.env[variable] || process.env[variable.toUpperCase()] || '').trim();
  return value === '' || value.includes('://') ? value : `http://${value}`;
}

export const hasProxy = ({ protocol }: URL): boolean =>
  Boolean(addressIn('http_proxy') || (protocol === 'https:' && addressIn('https_proxy')));

/** A proxy could not reach a nearby host, so that is connected to directly. The caller destroys the dispatcher. */
export function dispatcherFor(url: URL, options: Agent.Options = {}): Dispatcher {
  if (!hasProxy(url) || isNearby(url)) return new Agent(options);
  const [httpProxy, httpsProxy] = [addressIn('http_proxy'), addressIn('https_proxy')];
  // Many proxies open tunnels only to port 443.
  return new EnvHttpProxyAgent({
    ...options,
    httpProxy,
    httpsProxy,
    proxyTunnel: false,
  } as EnvHttpProxyAgent.Options);
}
