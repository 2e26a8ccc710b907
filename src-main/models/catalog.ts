// The models that Muster offers to download: GGUF files under Apache 2.0 and with no sign-in.
import { totalmem } from 'node:os';
import { OWN_EMBEDDER } from '../protocol/views/model-setup';

export interface CatalogEntry {
  /** Ollama's name for the same model. It stands for the file too, so that one team file suits both providers. */
  name: string;
  /** Where Ollama's build under `name` is a poor default, the build to pull in its place. */
  ollamaName?: string;
  title: string;
  note: string;
  kind: 'completion' | 'embedding';
  /** `owner/repository/file` on the hub. */
  source: string;
  megabytes: { embedded: number; ollama: number };
  /** The memory of a machine that runs it, with an 8,192-token context, beside other programs. */
  memory_gb: number;
  /** It is too slow without a GPU to be recommended there. */
  wantsGpu?: boolean;
}

const SMALLEST: CatalogEntry = {
  name: 'qwen3:0.6b',
  title: 'Qwen3 0.6B',
  note: 'For simple tasks on a small machine.',
  kind: 'completion',
  source: 'Qwen/Qwen3-0.6B-GGUF/Qwen3-0.6B-Q8_0.gguf',
  megabytes: { embedded: 640, ollama: 520 },
  memory_gb: 3,
};

/** It comes with the first download. Once it is there, it serves every team that names no embedding model. */
export const EMBEDDER: CatalogEntry = {
  ...OWN_EMBEDDER,
  note: 'Finds documents and agents by meaning, in English. Quick on any machine.',
  kind: 'embedding',
  source: 'second-state/All-MiniLM-L6-v2-Embedding-GGUF/all-MiniLM-L6-v2-Q8_0.gguf',
  memory_gb: 1,
};

/** Chat models stand in order of size. */
export const CATALOG: CatalogEntry[] = [
  SMALLEST,
  {
    name: 'qwen3:1.7b',
    title: 'Qwen3 1.7B',
    note: 'Quick, for small teams.',
    kind: 'completion',
    source: 'Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf',
    megabytes: { embedded: 1830, ollama: 1400 },
    memory_gb: 6,
  },
  {
    name: 'qwen3:4b',
    // Ollama's qwen3:4b always thinks.
    ollamaName: 'qwen3:4b-instruct',
    title: 'Qwen3 4B',
    note: 'A balance of speed and skill.',
    kind: 'completion',
    source: 'Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf',
    megabytes: { embedded: 2500, ollama: 2500 },
    memory_gb: 8,
  },
  {
    name: 'qwen3:8b',
    title: 'Qwen3 8B',
    note: 'The ablest here. Slow without a GPU.',
    kind: 'completion',
    source: 'Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf',
    megabytes: { embedded: 5030, ollama: 5200 },
    memory_gb: 16,
    wantsGpu: true,
  },
  EMBEDDER,
  {
    name: 'qwen3-embedding:0.6b',
    title: 'Qwen3 Embedding 0.6B',
    note: 'Finds by meaning in many languages. Slow for a large folder without a GPU.',
    kind: 'embedding',
    source: 'Qwen/Qwen3-Embedding-0.6B-GGUF/Qwen3-Embedding-0.6B-Q8_0.gguf',
    megabytes: { embedded: 640, ollama: 640 },
    memory_gb: 3,
  },
];

export const fileOf = (source: string): string => source.slice(source.lastIndexOf('/') + 1);

/** By its name, or by its file's, in any case. */
export function catalogEntry(wanted: string): CatalogEntry | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/\.gguf$/, '');
  return CATALOG.find(({ name, ollamaName, source }) =>
    [name, ollamaName, bare(fileOf(source))].includes(bare(wanted)),
  );
}

/** A container may be allowed less than the machine has. */
export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** A Mac with an Arm chip always has a GPU. Of any other, only the embedded provider can tell. */
export const hasAppleGpu = (): boolean => process.platform === 'darwin' && process.arch === 'arm64';

/** The system keeps some memory for itself, so a machine that is sold with 8 GB reports less. */
export function fits({ memory_gb }: CatalogEntry, memoryBytes: number): boolean {
  return memoryBytes >= memory_gb * 2 ** 30 * 0.88;
}

export function recommend(memoryBytes: number, gpu: boolean): CatalogEntry {
  const suits = (entry: CatalogEntry): boolean =>
    entry.kind === 'completion' && fits(entry, memoryBytes) && (gpu || !entry.wantsGpu);
  return CATALOG.findLast(suits) ?? SMALLEST;
}
