// The sign that a model is at work. Without a GPU, every frame takes the processor from a local model, and a CSS
// animation wakes the page for each. So the dots move only with new text, or else on a slow clock.
import { Ellipsis } from 'lucide-react';
import { type ReactElement, useSyncExternalStore } from 'react';

const STEP_MS = { least: 250, most: 800 };
const DOTS = 3;

const listeners = new Set<() => void>();
let lit = 0;
let movedAt = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

/** For a moment at which the page is painted anyway. */
export function moveDots(): void {
  if (performance.now() - movedAt < STEP_MS.least) return;
  movedAt = performance.now();
  lit = (lit + 1) % DOTS;
  keepMoving();
  for (const listener of listeners) listener();
}

function keepMoving(): void {
  clearTimeout(timer);
  if (listeners.size > 0) timer = setTimeout(moveDots, STEP_MS.most);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  if (listeners.size === 1) keepMoving();
  return () => void listeners.delete(listener);
}

export function Working({ label }: { label?: string }): ReactElement {
  return (
    <Ellipsis className="working" data-lit={useSyncExternalStore(subscribe, () => lit)} aria-label={label} />
  );
}
