import { AgentCard } from '@a2a-js/sdk';
import { currencyOf } from '../../domain/money';
import type { Profile } from '../../protocol/frames/outside';
import { PRICE_EXTENSION, PUBLIC_TAG, X402, digestOf } from '../wire';

export const INPUT_MODES = ['text/plain', 'application/json'];

/** The card of the agent at `base`. Its version changes with what it says. */
export function cardOf(profile: Profile, base: string): AgentCard {
  const { name, description, skills, price, payment_address, paid_on } = profile;
  const priced = price && {
    uri: PRICE_EXTENSION,
    description: 'The price of each task that is completed.',
    params: {
      amount: price.amount,
      currency: currencyOf(price),
      ...(payment_address && { payment_address }),
    },
  };
  const paid = paid_on && {
    uri: X402.extension,
    description: 'Each task is paid with x402, version 2.',
    required: true,
    params: { network: paid_on },
  };
  return AgentCard.fromJSON({
    name,
    description,
    version: digestOf(JSON.stringify(profile)).slice(0, 8),
    supportedInterfaces: [
      { url: `${base}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
      { url: `${base}/rest`, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' },
    ],
    capabilities: { streaming: true, pushNotifications: false, extensions: [priced, paid].filter(Boolean) },
    securitySchemes: {
      key: {
        httpAuthSecurityScheme: {
          scheme: 'Bearer',
          description: 'An access key from the owner of this team.',
        },
      },
    },
    securityRequirements: [{ schemes: { key: { list: [] } } }],
    defaultInputModes: INPUT_MODES,
    defaultOutputModes: INPUT_MODES,
    skills: skills.map((skill) => ({ ...skill, tags: [skill.public ? PUBLIC_TAG : 'task'] })),
  });
}
