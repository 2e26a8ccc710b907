// Loaded into the engine and each agent when PROFILE names a folder. It saves a profile of the main thread there, which
// Chrome's DevTools open. Node's own --cpu-prof cannot be handed down through NODE_OPTIONS.
const { mkdirSync, writeFileSync } = require('node:fs');
const { Session } = require('node:inspector');
const { basename, join } = require('node:path');
const { isMainThread } = require('node:worker_threads');

const folder = process.env.PROFILE;
if (folder && isMainThread) {
  const session = new Session();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.start');
  const file = join(folder, `${basename(process.argv[1], '.js')}-${process.pid}.cpuprofile`);
  process.on('exit', () =>
    session.post('Profiler.stop', (_, { profile }) => {
      mkdirSync(folder, { recursive: true });
      writeFileSync(file, JSON.stringify(profile));
    }),
  );
}
