// What a task's model has of the workspace's files. It follows from the steps' outcomes and the latest prompt, so it
// is the same after a restart.
import { SeenFiles, covers } from '../../domain/files/seen';
import { isRecord } from '../../domain/record';
import type { FileView, SeenFile } from '../../protocol/events/seen';
import type { ChatMessage } from '../../protocol/team/model';
import { READ_MORE, gapsIn } from './budget';
import type { CallRecord, Transcript } from './transcript';

/** A view, with the number of the transcript's text that brought it. One that no model was shown has none. */
export interface Sighting {
  view: FileView;
  text?: number;
}

export function filesSeen(
  earlier: SeenFile[],
  sightings: Sighting[],
  transcript: Transcript,
  prompt: ChatMessage[],
): SeenFile[] {
  const shown = prompt.flatMap(({ parts }) => parts.flatMap((part) => ('text' in part ? [part.text] : [])));
  const records = transcript.recent.flatMap((entry) => (entry.kind === 'round' ? entry.calls : []));
  const isUncut = ({ result }: CallRecord): boolean => shown.some((text) => text.includes(result.text));

  /** The stretches of a text that the model has read on, and still has. */
  const readOn = (number: number): [number, number][] =>
    records.flatMap((record): [number, number][] => {
      const { name, arguments: given, result } = record;
      if (name !== READ_MORE || !isRecord(given) || given.text !== number || !isUncut(record)) return [];
      const from = Number(given.from);
      // Its last line says how to go on.
      return [[from, from + result.text.lastIndexOf('\n')]];
    });
  const isWhole = (number: number): boolean => {
    const record = records.find(({ result }) => result.number === number);
    if (record && isUncut(record)) return true;
    const gaps = record ? shown.flatMap((text) => gapsIn(text, number)) : [];
    const missing: [number, number][] =
      gaps.length > 0 ? gaps : [[0, transcript.texts[number]?.length ?? Infinity]];
    return missing.every((gap) => covers(readOn(number), gap));
  };

  const seen = new SeenFiles(earlier);
  for (const { view, text } of sightings) {
    const mustBeThere = view.kind === 'text' || view.kind === 'rewritten';
    seen.add(view, mustBeThere && text !== undefined && isWhole(text));
  }
  return seen.list();
}
