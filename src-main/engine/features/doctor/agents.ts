import { setTimeout as sleep } from 'node:timers/promises';
import { Hub, Link } from '../../../bus/local';
import { fail } from '../../../domain/problem';
import type { Finding } from '../../../protocol/views/doctor';
import { examine, skipped } from './finding';
import type { Parts } from './parts';
import { trialRun } from './trial-run';

const BUS_SECONDS = 10;
const AGENT_SECONDS = 60;

async function testBus(): Promise<string> {
  const hub = await Hub.open();
  let link: Link | undefined;
  const echo = new Promise<object>((arrived) => {
    const peer = hub.admit(() => peer.send({ type: 'drop', run_id: '', task_id: '' }));
    link = new Link({ endpoint: hub.endpoint, key: peer.key });
    void link.listen({ drop: arrived });
    link.send({ type: 'heartbeat' });
  });
  try {
    if (!(await Promise.race([echo, sleep(BUS_SECONDS * 1000, undefined, { ref: false })])))
      fail('timeout', `No message came through ${hub.endpoint}.`);
    return 'A message went there and back over 127.0.0.1.';
  } finally {
    link?.close();
    hub.close();
  }
}

async function testAgent(parts: Parts): Promise<string> {
  const milliseconds = await trialRun(parts, {
    agent: { id: 'probe', coordinator: 'list_files' },
    prompt: '.',
    seconds: AGENT_SECONDS,
    read: ({ start, finished }) => (finished?.status === 'completed' ? finished.at - start.at : undefined),
  });
  if (milliseconds === undefined) fail('timeout', `An agent did not answer within ${AGENT_SECONDS} s.`);
  return `An agent started, ran a skill and answered in ${(milliseconds / 1000).toFixed(1)} s.`;
}

export async function examineAgents(parts: Parts): Promise<Finding[]> {
  const bus = await examine('bus', 'Let Muster connect to 127.0.0.1 in your firewall.', testBus);
  if (bus.status !== 'ok') return [bus, skipped('agent', 'It needs the bus.')];
  const mend = 'Build or install Muster again, and see that no security program stops its processes.';
  return [bus, await examine('agent', mend, () => testAgent(parts))];
}
