// Reads an agent's card. It comes from outside, so it is checked, and cannot send a call to another server unasked.
import { AgentCard } from '@a2a-js/sdk';
import { DefaultAgentCardResolver } from '@a2a-js/sdk/client';
import { below, isLoopback, webAddress } from '../domain/addresses';
import { ProblemError, fail, toProblem } from '../domain/problem';
import { Money } from '../protocol/events/money';
import { type CardSummary, OUTSIDE_MAX } from '../protocol/frames/outside';
import { type Credentials, guardedFetch } from './transport';
import { CARD_PATH, PRICE_EXTENSION, PUBLIC_TAG, isX402Extension } from './wire';

const CARD_SECONDS = 15;
const BINDINGS = ['JSONRPC', 'HTTP+JSON'];
const SHOWN = { nameChars: 200, textChars: 2000, skills: 500 };

export interface Card {
  /** With only the interface that Muster will use. */
  card: AgentCard;
  summary: CardSummary;
  /** The header in which it wants an API key, if it takes no bearer token. */
  header?: string;
}

async function fetchCard(
  url: string,
  credentials: Credentials | undefined,
  signal: AbortSignal,
): Promise<unknown> {
  const get = (given?: Credentials): Promise<Response> =>
    guardedFetch({ maxBytes: OUTSIDE_MAX.cardBytes, credentials: given })(url, {
      headers: { 'A2A-Version': '1.0' },
      signal,
    });
  const response = await get().catch((error: unknown) => {
    if (!credentials || toProblem(error).code !== 'a2a_key_refused') throw error;
    return get(credentials);
  });
  if (response.ok) return response.json();
  await response.body?.cancel();
  return fail(
    response.status === 404 ? 'not_found' : 'a2a_failed',
    `There is no agent card at ${url} (HTTP ${response.status}).`,
    {
      hint: "Give the agent's own address, or that of its card.",
    },
  );
}

function parseCard(json: unknown): AgentCard {
  const read = new DefaultAgentCardResolver({ legacyCompat: { enabled: true } }).normalizeAgentCard(json);
  // The resolver hands back a card that it sees no need to convert, with its keys unchecked.
  return read === json ? AgentCard.fromJSON(json) : read;
}

/** Many cards give the address that their server is bound to, which is not the one that reaches it. */
export function endpointOf(stated: string, cardUrl: URL): URL {
  const url = webAddress(new URL(stated, cardUrl).href);
  const isOwn = isLoopback(url.hostname) || url.hostname === '0.0.0.0' || url.hostname === '[::]';
  return isOwn && url.port === cardUrl.port ? new URL(`${cardUrl.origin}${url.pathname}${url.search}`) : url;
}

function priceIn({ capabilities }: AgentCard, url: string): Pick<CardSummary, 'price' | 'payment_address'> {
  const params = capabilities?.extensions.find(({ uri }) => uri === PRICE_EXTENSION)?.params;
  if (!params) return {};
  const price =
    Money.safeParse(params).data ?? fail('a2a_failed', `The price on the card at ${url} is not valid.`);
  const address: unknown = params.payment_address;
  return {
    price,
    payment_address: typeof address === 'string' ? address.slice(0, SHOWN.textChars) : undefined,
  };
}

function networkIn({ capabilities }: AgentCard): string | undefined {
  const extension = capabilities?.extensions.find(isX402Extension);
  const network: unknown = extension?.params?.network;
  return extension && (typeof network === 'string' ? network.slice(0, SHOWN.nameChars) : '');
}

function headerOf({ securitySchemes }: AgentCard): string | undefined {
  const schemes = Object.values(securitySchemes).flatMap(({ scheme }) => scheme ?? []);
  if (schemes.some(({ $case }) => $case === 'httpAuthSecurityScheme')) return undefined;
  const keys = schemes.flatMap((scheme) => (scheme.$case === 'apiKeySecurityScheme' ? [scheme.value] : []));
  return keys.find(({ location, name }) => location === 'header' && /^[\w-]+$/.test(name))?.name;
}

function understand(card: AgentCard, address: URL, url: string): Card {
  const usable = card.supportedInterfaces.filter(({ protocolBinding }) =>
    BINDINGS.includes(protocolBinding.toUpperCase()),
  );
  const chosen = usable.find(({ protocolVersion }) => protocolVersion.startsWith('1.')) ?? usable[0];
  if (!card.name) fail('a2a_failed', `${url} is not an A2A agent card: it has no name.`);
  if (!chosen) fail('a2a_failed', `The agent at ${url} offers neither JSON-RPC nor HTTP+JSON.`);
  const endpoint = endpointOf(chosen.url, new URL(url));
  const summary = {
    url: address.href.replace(/\/$/, ''),
    endpoint: endpoint.origin === address.origin ? undefined : endpoint.origin,
    name: card.name.slice(0, SHOWN.nameChars),
    description: card.description.slice(0, SHOWN.textChars),
    skills: card.skills.slice(0, SHOWN.skills).map(({ id, name, description, tags }) => ({
      id: id.slice(0, SHOWN.nameChars),
      name: name.slice(0, SHOWN.nameChars),
      description: description.slice(0, SHOWN.textChars),
      public: tags.includes(PUBLIC_TAG),
    })),
    streaming: card.capabilities?.streaming ?? false,
    needs_key: card.securityRequirements.length > 0,
    ...priceIn(card, url),
    paid_on: networkIn(card),
  };
  const supportedInterfaces = [{ ...chosen, url: endpoint.href }];
  return { card: { ...card, supportedInterfaces }, summary, header: headerOf(card) };
}

/** The credential is shown only to a server that asks for it. */
export async function readCard(
  typed: string,
  credentials?: Credentials,
  signal?: AbortSignal,
): Promise<Card> {
  const address = webAddress(typed);
  const url = /\.json$/i.test(address.pathname) ? address.href : below(address, CARD_PATH);
  const deadline = AbortSignal.timeout(CARD_SECONDS * 1000);
  try {
    const json = await fetchCard(url, credentials, signal ? AbortSignal.any([signal, deadline]) : deadline);
    return understand(parseCard(json), address, url);
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    if (deadline.aborted)
      fail('a2a_unreachable', `${address.origin} did not answer within ${CARD_SECONDS} seconds.`, {
        retryable: true,
      });
    return fail('a2a_failed', `${url} is not an A2A agent card.`);
  }
}
