// HTTP_PROXY, HTTPS_PROXY and NO_PROXY, for searches, pages and MCP servers.
import ipaddr from 'ipaddr.js';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';

const LOCAL_NAME = /^[^.]*\.?$|\.(localhost|local|lan|internal|home\.arpa)\.?$/;

function addressIn(variable: string): string {
  const value = (process.env[variable] || process.env[variable.toUpperCase()] || '').trim();
  return value === '' || value.includes('://') ? value : `http://${value}`;
}

export const hasProxy = ({ protocol }: URL): boolean =>
  Boolean(addressIn('http_proxy') || (protocol === 'https:' && addressIn('https_proxy')));

/** Whether the name or number alone shows that a host is on this machine or its network. */
export function isNearby({ hostname }: URL): boolean {
  const literal = hostname.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(literal) ? ipaddr.process(literal).range() !== 'unicast' : LOCAL_NAME.test(hostname);
}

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
