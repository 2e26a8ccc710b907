// What the first-launch card and the model settings share.
import { toProblem } from '@domain/problem';
import { type Download, type LocalProvider, OWN_EMBEDDER } from '@protocol/views/model-setup';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { toast } from '../../ui/overlays/toasts';

export function useDownloads(): Download[] {
  return useCall('models.downloads', {}, 'downloads').value ?? [];
}

/** A download's own failure shows where its progress did, so only what follows it needs a toast. */
export async function download(
  provider: LocalProvider,
  name: string,
  options: { use?: boolean; base_url?: string; with_embedder?: boolean },
): Promise<void> {
  try {
    await api.call('models.download', { provider, name, ...options });
  } catch (error) {
    const problem = toProblem(error);
    const listed = await api.call('models.downloads', {}).catch(() => []);
    const shown = listed.some((one) => one.problem?.message === problem.message);
    if (!shown && problem.code !== 'cancelled') toast({ text: problem.message, problem });
  }
}

export const EMBEDDER_LABEL = `${OWN_EMBEDDER.title} (${OWN_EMBEDDER.megabytes.embedded} MB, from Hugging Face)`;
export const downloadEmbedder = (): void => void download('embedded', OWN_EMBEDDER.name, {});
export const useEmbedderDownload = (): Download | undefined =>
  useDownloads().find(({ provider, name }) => provider === 'embedded' && name === OWN_EMBEDDER.name);
