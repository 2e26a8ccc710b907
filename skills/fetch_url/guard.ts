import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** Whether an IP address is on the public internet. One that carries an IPv4 address is judged by that. */
export function isPublic(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const ip = ipaddr.process(address);
  if (ip.kind() === 'ipv4') return ip.range() === 'unicast';
  if (ip.match(NAT64)) return isPublic(ip.toByteArray().slice(12).join('.'));
  return ip.match(GLOBAL_IPV6) && ip.range() === 'unicast';
}

/** Whether `allowed`, a list such as "wiki.lan, localhost:3000" or "*", covers a URL. */
export function isAllowed({ hostname, port, protocol }: URL, allowed: string): boolean {
  const names = ['*', hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
  return allowed
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => names.includes(entry));
}

export function refusal(host: string): Error {
  return new Error(`${host} is a private or local address. The user can allow it in fetch_url's settings.`);
}
