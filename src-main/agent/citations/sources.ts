// What a task has been shown of documents, and so may cite.
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { citationsIn } from '../../domain/citations/syntax';
import { fileNameOf } from '../../domain/files/attached';
import type { ChatTurn } from '../../protocol/frames/agent';
import { QUERY_TABLE, READ_DOCUMENT, SEARCH_DOCUMENTS } from '../../protocol/team/skill';
import { placeMarkedBy } from '../../documents/as-text';
import type { Done } from '../tools/progress';
import { fieldsOf, plainResultText, succeeded } from '../tools/results';

export interface Source {
  path: string;
  place: string;
  text: string;
  /** It is a stretch of the file, in which a citation may name any heading or line. */
  isStretch?: boolean;
}

const Passages = z.array(z.object({ source: z.string(), text: z.string() }));

/** What an earlier answer or a teammate has cited was checked then. */
const citedIn = (text: string): Source[] =>
  citationsIn(text).flatMap(({ path, place, claim, unsupported }) =>
    unsupported ? [] : { path, place, text: claim },
  );

/** A source for each page, slide or sheet in what `read_document` gave. */
function stretchesOf(path: string, text: string): Source[] {
  const sources = [{ path, place: /\.pdf$/i.test(path) ? 'page 1' : '', text: '', isStretch: true }];
  for (const line of text.split('\n')) {
    const place = placeMarkedBy(line);
    if (place) sources.push({ path, place, text: '', isStretch: true });
    else sources[sources.length - 1]!.text += `${line}\n`;
  }
  return sources.filter((source) => source.text.trim());
}

export function sourcesOf({ name, arguments: given, outcome, teammate }: Done): Source[] {
  if (!succeeded(outcome)) return [];
  const { path: named = '', sql = '' } = Object(given) as Record<string, string | undefined>;
  const path = isAbsolute(String(named)) ? fileNameOf({ path: named }) : String(named);
  const text = plainResultText(outcome);
  if (name === READ_DOCUMENT) return stretchesOf(path, text);
  if (name === QUERY_TABLE) {
    const place =
      /^\[From .*?\b(sheet .*), which has \d+ rows?\.\]$/m.exec(text)?.[1]?.replaceAll('"', '') ?? '';
    return [{ path, place, text: `${sql}\n${text}` }];
  }
  if (name !== SEARCH_DOCUMENTS) return teammate ? citedIn(text) : [];
  return (Passages.safeParse(fieldsOf(outcome).passages).data ?? []).flatMap((passage) =>
    citationsIn(passage.source).map((cited) => ({
      path: cited.path,
      place: cited.place,
      text: passage.text,
    })),
  );
}

export const sourcesInChat = (history: ChatTurn[]): Source[] =>
  history.flatMap(({ answer }) => citedIn(answer ?? ''));

/** The names in a search's question that no document has. */
export const unknownNamesOf = ({ name, outcome }: Done): string[] =>
  (name === SEARCH_DOCUMENTS && z.array(z.string()).safeParse(fieldsOf(outcome).in_no_document).data) || [];
