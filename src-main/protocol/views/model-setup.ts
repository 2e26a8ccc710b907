// Getting a model: what is on offer, and how far a download has come.
import { z } from 'zod';
import type { Problem } from '../problem';

/** The providers whose models Muster can download. */
export const LocalProvider = z.enum(['ollama', 'embedded']);
export type LocalProvider = z.infer<typeof LocalProvider>;

/** The embedding model that comes with the first download. */
export const OWN_EMBEDDER = {
  name: 'all-minilm:22m',
  title: 'MiniLM',
  megabytes: { embedded: 25, ollama: 46 },
};

export interface EmbeddedRuntime {
  /** `cpu`, `metal` or `vulkan`. */
  device: string;
  threads: number;
}

export interface ModelOffer {
  name: string;
  title: string;
  note: string;
  kind: 'completion' | 'embedding';
  /** Roughly. */
  size_bytes: number;
  /** The memory that a machine should have for it. */
  memory_gb: number;
  fits: boolean;
  recommended: boolean;
  installed: boolean;
  /** What an unfinished download has brought so far. */
  partial_bytes: number;
}

export interface ModelOffers {
  provider: LocalProvider;
  memory_bytes: number;
  offers: ModelOffer[];
}

export interface Progress {
  stage: 'starting' | 'downloading' | 'checking';
  /** In bytes. `total` is 0 until it is known. */
  completed: number;
  total: number;
}

export interface Download extends Progress {
  provider: LocalProvider;
  name: string;
  /** Why it failed. It stays listed until it is cancelled or started again. */
  problem?: Problem;
}
