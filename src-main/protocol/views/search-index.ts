// A folder's search index, and the places that answers cite.
import type { ResolvedModel } from '../team/model';

/** The words of the files are indexed first, and then the meaning of their passages. */
export interface IndexProgress {
  stage: 'words' | 'meaning';
  done: number;
  total: number;
}

export interface IndexReport {
  documents: number;
  /** The files that are not searched, or not whole. `why` is a sentence that begins with the file's name. */
  unread: { path: string; why: string }[];
  /** The documents that are secret or local only. */
  withheld: string[];
  /** How far the search goes by meaning. `done` and `total` count passages. */
  meaning:
    | { state: 'whole' | 'no_model' }
    | { state: 'partial'; done: number; total: number }
    | { state: 'failed'; why: string };
}

/** The model that makes a search's vectors, and its server. */
export interface EmbeddingModel {
  server: ResolvedModel;
  name: string;
  /** It runs off this machine. */
  hosted: boolean;
}

export interface CitedPlace {
  path: string;
  /** The passages are plain text, and not Markdown. */
  verbatim: boolean;
  passages: { place: string; text: string }[];
  /** Absent if the document has no such place. */
  cited?: number;
  /** The document has more than these passages. */
  is_part: boolean;
}
