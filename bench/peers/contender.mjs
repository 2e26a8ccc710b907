export const LEAD = 'You lead a small team. Ask the worker for each part, then answer.';
export const WORKER = 'You work on one part.';
export const PROMPT = 'Do the job.';
export const [baseURL, folder] = process.argv.slice(2);

/**
 * Runs the job whenever the benchmark asks, and sends back its answer and how long it took.
 * @param {() => Promise<string>} job
 */
export function compete(job) {
  process.on('message', async () => {
    const began = performance.now();
    const answer = await job();
    process.send({ answer, ms: performance.now() - began });
  });
}
