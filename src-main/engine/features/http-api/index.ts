// A completion's earlier turns are pinned in `run_started`, so the server keeps no session. Text streams where two
// things hold: the agent has marked the call as its answer, and the run's rules, given a supposed reply, would end the
// run with it.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { OWNER_ONLY } from '../../../disk/private-folder';
import { chainOf } from '../../../domain/run/task';
import { givesResult } from '../../../domain/team/vias';
import type { Core } from '../../core';
import type { Feature } from '../../feature';
import { givesAnswer } from './answering-task';
import { withOutput } from './wanted-output';

const hashOf = (key: string): string => createHash('sha256').update(key).digest('hex');
const given = (): string | undefined => process.env.MUSTER_API_KEY?.trim() || undefined;

/** The engine's part of the HTTP API: its key, and what its clients ask of an answer. */
export function httpApi({ home }: Pick<Core, 'home'>): Feature<`http.${'key' | 'make_key' | 'admits'}`> {
  const file = join(home, 'api-key.sha256');
  /** Read each time, so that a new key shuts out the old one at once, in every host. */
  const stored = async (): Promise<string | undefined> =>
    /^[\da-f]{64}$/m.exec(await readFile(file, 'utf8').catch(() => ''))?.[0];

  return {
    commands: {
      'http.key': async () => (given() ? 'environment' : (await stored()) ? 'stored' : 'none'),

      async 'http.make_key'() {
        const key = `muster-${randomBytes(32).toString('base64url')}`;
        await writeFileAtomic(file, `${hashOf(key)}\n`, { mode: OWNER_ONLY.file });
        return key;
      },

      async 'http.admits'({ key }) {
        const own = given();
        const hash = own ? hashOf(own) : await stored();
        return hash !== undefined && timingSafeEqual(Buffer.from(hash), Buffer.from(hashOf(key)));
      },
    },

    beforeStart: async ({ team }, { client_chat }) =>
      client_chat?.output ? { team: withOutput(team, client_chat.output) } : {},

    // Secrets have been filled in by now, so a client's text cannot name one.
    brief({ agent }, state, task) {
      const chat = state.start.client_chat;
      if (!chat || !chainOf(task).every(givesResult)) return false;
      const instructions = chat.system
        ? [agent.instructions?.trim() || agent.description, chat.system].filter(Boolean).join('\n\n')
        : agent.instructions;
      return { agent: { ...agent, instructions }, streams_answer: chat.streams && givesAnswer(state, task) };
    },
  };
}
