import { providerInfo } from '../../domain/providers';
import { isSecretReference, secretReference } from '../../domain/secrets/names';
import { ProviderName } from '../../protocol/team/model';
import type { ModelSettings } from '../../protocol/team/team';
import type { Draft } from './draft';
import type { Fields } from './fields';

const LOCAL = /^(\w+:\/\/)?(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])(:|\/|$)/i;

/** The service with an API of its own that the source's provider, or else the model's name, points to. */
function serviceOf(kind: string, written: string, base_url: string | undefined): ProviderName | undefined {
  // At an address, a bare name says nothing: many servers offer these models through OpenAI's API.
  const named = base_url ? (/^\w+(?=\/)/.exec(written)?.[0] ?? '') : written;
  if (
    /azure|bedrock|vertex/i.test(kind + named) ||
    (base_url && (/openai/i.test(kind) || /openai|openrouter/i.test(base_url)))
  )
    return undefined;
  return ProviderName.options.find((provider) =>
    [kind, named].some((word) => providerInfo(provider).importedAs?.test(word)),
  );
}

/**
 * `kind` is the source's word for the provider. A model is kept if the file says where it is served, or
 * names the secret for its service. Another hosted one gives way to the app's default, so that an import runs at once, and sends nothing away unasked.
 */
export function modelOf(
  draft: Draft,
  about: string,
  kind: string,
  fields: Fields,
): ModelSettings | undefined {
  const written = fields.text('model', 'model_name');
  const base_url = fields.text('base_url', 'api_base', 'host');
  const key = fields.text('api_key');
  const reference = key && isSecretReference(key) ? key : undefined;
  if (key && !reference) draft.note('The API key is dropped.', about);
  const options = fields.child('options');
  const tuning: ModelSettings = {
    temperature: fields.number('temperature') ?? options.number('temperature'),
    seed: fields.number('seed') ?? options.number('seed'),
    max_reply_tokens: fields.number('max_tokens'),
    context_tokens: options.number('num_ctx'),
  };
  const isOllama = /ollama/i.test(kind) || /^ollama(_chat)?\//i.test(written ?? '');
  const name = written?.replace(/^(ollama(_chat)?|openai|lm_studio)\//i, '');

  const service = serviceOf(kind, written ?? '', base_url);
  const atService = written?.replace(new RegExp(`^(${service}|gemini)/`, 'i'), '');

  let server: ModelSettings = {};
  if (isOllama) server = { provider: 'ollama', name, base_url, api_key: reference };
  else if (/^embedded$/i.test(kind)) server = { provider: 'embedded', name };
  else if (service && !base_url && reference)
    server = { provider: service, name: atService, api_key: reference };
  else if (base_url && (service || !/azure|anthropic/i.test(kind))) {
    const needed =
      key &&
      !reference &&
      !LOCAL.test(base_url) &&
      draft.secretNames.of(`${base_url} ${key}`, 'api_key', about);
    if (needed) draft.note(`Store the key for its server as the secret ${needed}.`, about);
    server = {
      provider: service ?? 'openai',
      name: service ? atService : name,
      base_url,
      api_key: needed ? secretReference(needed) : reference,
    };
  } else if (written) {
    const toKeep = service ? ` To keep it, set the provider ${service} and the name ${atService}.` : '';
    draft.note(`The hosted model ${written} is replaced by the app's default model.${toKeep}`, about);
  }

  const unused = [
    ...fields.unused('model_info', 'model_capabilities', 'model_type', 'provider'),
    ...options.unused(),
  ];
  for (const setting of unused) draft.note(`The model setting "${setting}" is left out.`, about);
  const set = Object.entries({ ...server, ...tuning }).filter(([, value]) => value !== undefined);
  return set.length > 0 ? Object.fromEntries(set) : undefined;
}
