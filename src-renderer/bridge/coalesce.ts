/**
 * Runs `job` one at a time. Any number of calls made while it runs cause one more run, and wait for that one.
 * An idle job starts at once, so that it can still send a command from a page that is unloading.
 */
export function coalesce(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let again = false;

  async function drain(): Promise<void> {
    try {
      do {
        again = false;
        await job();
      } while (again);
    } finally {
      running = undefined;
    }
  }

  return () => {
    if (running) again = true;
    else running = drain();
    return running;
  };
}
