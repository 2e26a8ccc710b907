// The entry of the index's thread. SQLite and the readers would otherwise hold up an agent or the engine.
import pLimit from 'p-limit';
import { serveJobs } from '../../rpc/job-thread';
import { JOBS } from './jobs';

const inTurn = pLimit(1);

serveJobs<{ name: keyof typeof JOBS; input: never }>(
  ({ name, input }) => inTurn(() => JOBS[name](input) as Promise<unknown>),
  async () => {},
);
