import ipaddr from 'ipaddr.js';

const LOCAL_NAME = /^[^.]*\.?$|\.(localhost|local|lan|internal|home\.arpa)\.?$/;

/** Whether the name or number alone shows that a host is on this machine or its network. */
export function isNearby({ hostname }: URL): boolean {
  const literal = hostname.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(literal) ? ipaddr.process(literal).range() !== 'unicast' : LOCAL_NAME.test(hostname);
}
