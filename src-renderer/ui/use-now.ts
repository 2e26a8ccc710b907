import { useEffect, useState } from 'react';

/** The time, read again every `everyMs`. Without that, it stands still. */
export function useNow(everyMs: number | undefined): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = everyMs ? setInterval(() => setNow(Date.now()), everyMs) : undefined;
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}
