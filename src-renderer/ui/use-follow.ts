import { type RefObject, useEffect, useRef } from 'react';

const NEAR_END_PX = 24;

/** Keeps a scroller at its end while its one child grows, until the user scrolls up. A new `restart` goes back to the end. */
export function useFollow(restart?: unknown): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const scroller = ref.current;
    if (!scroller?.firstElementChild) return undefined;
    let following = true;
    let lastTop = 0;
    const listening = new AbortController();
    const onScroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following = true;
      else if (scrollTop < lastTop) following = false;
      lastTop = scrollTop;
    };
    // What the user unfolds should stay where it is, and not be scrolled past.
    const onClick = ({ target }: Event): void => {
      if (target instanceof Element && target.closest('summary')) following = false;
    };
    scroller.addEventListener('scroll', onScroll, { signal: listening.signal });
    scroller.addEventListener('click', onClick, { signal: listening.signal });
    const observer = new ResizeObserver(() => {
      if (following) scroller.scrollTop = scroller.scrollHeight;
    });
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild);
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, [restart]);
  return ref;
}
