// The chain of work that the run's end waited for: nothing else, made faster, would have ended it sooner.
import { Flag, type Outline, remembered } from './outline';

/** From one event to another, the run waited for `span` itself, and not for anything within it. */
interface Stretch {
  span: number;
  from: number;
  to: number;
}

interface CriticalPath {
  spans: Set<number>;
  stretches: Stretch[];
}

/** It goes backwards from `limit`, each time into the child that ended last. Events are ordered by seq, not by clock. */
function walk(outline: Outline, span: number, limit: number, path: CriticalPath): void {
  const end = outline.endOf(span);
  const isCut = end === 0 || end > limit;
  const awaited = outline
    .childrenOf(span)
    .filter((child) => child <= limit && !outline.has(child, Flag.waits))
    .map((child) => {
      const released = outline.get('givenUp', child) || outline.endOf(child);
      // What outlasted a span that has ended was never waited for.
      return { child, until: released && released <= limit ? released : isCut ? limit : Infinity };
    })
    .filter(({ until }) => until <= limit)
    .sort((a, b) => b.until - a.until || a.child - b.child);

  path.spans.add(span);
  let cursor = limit;
  for (const { child, until } of awaited) {
    if (until > cursor) continue;
    path.stretches.push({ span, from: until, to: cursor });
    walk(outline, child, until, path);
    cursor = child;
  }
  path.stretches.push({ span, from: span, to: cursor });
}

const paths = remembered<CriticalPath>();

/** For a run that goes on, the path leads to its latest event. */
export function criticalPath(outline: Outline): CriticalPath {
  return paths(outline, '', () => {
    const path: CriticalPath = { spans: new Set(), stretches: [] };
    const [root] = outline.childrenOf(0);
    if (root === undefined) return path;
    const end = outline.endOf(root) || outline.length;
    walk(outline, root, end, path);
    path.stretches.push({ span: root, from: 1, to: root }, { span: root, from: end, to: outline.length });
    return path;
  });
}
