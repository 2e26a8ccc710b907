import { z } from 'zod';
import type { Problem } from '../problem';
import { type InstalledModel, ProviderName } from '../team/model';
import { ModelSettings } from '../team/team';
import { type Download, type EmbeddedRuntime, LocalProvider, type ModelOffers } from '../views/model-setup';
import type { Settings } from './app';
import { command, modelName, team_path } from './command';

export interface ModelCheck {
  /** The model that agents without one of their own will use, if there is one. */
  model: string | null;
  problems: (Problem & { agent_ids: string[] })[];
}

const ollamaAddress = z.string().optional();

/** Listing, checking and downloading models. */
export const MODEL_COMMANDS = {
  /** For the embedded provider, the answer's `base_url` is the folder of its models. */
  'models.list': command(ModelSettings.pick({ provider: true, base_url: true, api_key: true }).shape)<{
    base_url: string;
    models: InstalledModel[];
  }>(),
  /** Also reports missing secrets. */
  'models.check': command({
    team_path,
    /** Checks a team that is not trusted, without recording any trust. */
    trust: z.boolean().optional(),
    /** The same, but of the servers that the team names, only those on this machine are called. */
    local_only: z.boolean().optional(),
  })<ModelCheck>(),
  /** Has that agent's model loaded, if it is an embedded one, so that a run need not wait for it. */
  'models.load': command({ team_path, agent_id: z.string() })(),
  /** Loads the embedded provider, but no model. Fails with `provider_unavailable`, and says why. */
  'models.runtime': command({})<EmbeddedRuntime>(),
  /** With no `provider`: the app's own if it is one of the two, or else Ollama if it runs, or else `embedded`. */
  'models.offers': command({ provider: LocalProvider.optional(), base_url: ollamaAddress })<ModelOffers>(),
  /** Answers once the model is there, with the name that it goes by. `use` then does as `models.use` does. */
  'models.download': command({
    provider: LocalProvider,
    name: modelName,
    base_url: ollamaAddress,
    use: z.boolean().optional(),
    /** Then also gets Muster's own embedding model, unless there is one. If that fails, the answer says why. */
    with_embedder: z.boolean().optional(),
  })<{ name: string; embedder_problem?: Problem }>(),
  /** Those under way in this host, and those that failed. */
  'models.downloads': command({})<Download[]>(),
  /** What has arrived is kept for the next try. */
  'models.cancel': command({ provider: LocalProvider, name: modelName })(),
  /** Checks a model, and makes it the app's default: for chat, or for embeddings if that is its kind. */
  'models.use': command({ provider: ProviderName.optional(), name: modelName })<Settings>(),
  /** Deletes a model that Muster downloaded for the embedded provider, or what has arrived of it. */
  'models.remove': command({ name: modelName })(),
};
