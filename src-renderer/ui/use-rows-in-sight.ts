import { type RefObject, useLayoutEffect, useState } from 'react';

/** How many rows of this height a scroller has room for. */
export function useRowsInSight(scroller: RefObject<HTMLElement | null>, rowPx: number): number {
  const [inSight, setInSight] = useState(10);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setInSight(Math.ceil(element.clientHeight / rowPx)));
    observer.observe(element);
    return () => observer.disconnect();
  }, [scroller, rowPx]);
  return inSight;
}
