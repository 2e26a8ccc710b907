// Loaded into the engine and its agents through NODE_OPTIONS. Each writes its memory to a file in MUSTER_PROBE as it
// exits, and on SIGUSR2 after collecting its garbage.
const { readFileSync, renameSync, writeFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const { setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');
const { isMainThread } = require('node:worker_threads');

/** On Linux, `maxRSS` begins at the parent's. @returns {number} */
function peakKib() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
}

function report() {
  const { heapUsed, external, rss } = process.memoryUsage();
  const file = join(process.env.MUSTER_PROBE, String(process.pid));
  const name = [basename(process.argv[1]), process.argv[2]].join(' ');
  const [live, resident, peak] = [heapUsed + external, rss, peakKib() * 1024].map((bytes) => bytes / 2 ** 20);
  writeFileSync(`${file}.part`, JSON.stringify({ name, live, resident, peak }));
  renameSync(`${file}.part`, `${file}.json`);
}

if (isMainThread) {
  process.on('exit', report);
  process.on('SIGUSR2', () => {
    setFlagsFromString('--expose-gc');
    const collect = runInNewContext('gc');
    collect();
    // Buffers and weak references are let go only after a turn of the event loop.
    setTimeout(() => (collect(), report()), 20);
  });
}
