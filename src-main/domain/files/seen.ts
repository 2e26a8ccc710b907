// Folds the views in an agent's step outcomes into what it has seen of each file.
import type { FileView, SeenFile } from '../../protocol/events/seen';
import { MAX } from '../../protocol/limits';

type Range = [from: number, to: number];

/** Whether the ranges leave no gap between `from` and `to`. */
export function covers(ranges: Range[], [from, to]: Range): boolean {
  const inOrder = ranges.toSorted((a, b) => a[0] - b[0]);
  return (
    inOrder.reduce((reached, [start, end]) => (start <= reached ? Math.max(reached, end) : reached), from) >=
    to
  );
}

export class SeenFiles {
  /** By path, with the one that was met last at the end. */
  private readonly files = new Map<string, SeenFile & { ranges?: Range[] }>();

  constructor(earlier: SeenFile[] = []) {
    for (const file of earlier) this.files.set(file.path, file);
  }

  /** `inPrompt` says whether the model still has the call and the whole of its result. */
  add(view: FileView, inPrompt = true): void {
    const { path } = view;
    const last = this.files.get(path);
    this.files.delete(path);
    if (view.kind === 'touched') return;
    const { version } = view;
    const same = last?.version === version ? last : undefined;
    const set = (extent: SeenFile['extent'], ranges?: Range[]): void =>
      void this.files.set(path, { path, version, extent, ranges });
    switch (view.kind) {
      case 'created':
        return set('own');
      case 'rewritten':
        return set(inPrompt ? 'whole' : 'earlier');
      case 'edited':
        return set(last?.version === view.base ? last.extent : 'part');
      case 'part':
      case 'converted':
        return set(same?.extent ?? view.kind, same?.ranges);
      case 'text': {
        if (same?.extent === 'own' || same?.extent === 'whole') return set(same.extent);
        const ranges: Range[] = [
          ...(same?.ranges ?? []),
          ...(inPrompt ? [[view.from, view.to] as Range] : []),
        ];
        return set(inPrompt && covers(ranges, [0, view.length]) ? 'whole' : 'part', ranges);
      }
    }
  }

  list(): SeenFile[] {
    return [...this.files.values()].map(({ path, version, extent }) => ({ path, version, extent }));
  }

  /** For a later task, whose prompt holds none of this. */
  carried(): SeenFile[] {
    const files = this.list().map((file): SeenFile =>
      file.extent === 'whole' ? { ...file, extent: 'earlier' } : file,
    );
    // A search meets many files in part, and must not push out those that the agent worked on.
    const isSlight = ({ extent }: SeenFile): number => Number(extent === 'part' || extent === 'converted');
    return files.toSorted((a, b) => isSlight(b) - isSlight(a)).slice(-MAX.seenFiles);
  }
}
