// A project's own instructions. They are pinned as a run starts, so that a restart, a fork and every agent have the same.
import { hasAbility } from '../../../domain/team/agents';
import { MAX } from '../../../protocol/limits';
import type { SkillSetup } from '../../../protocol/team/skill';
import { boundsOf } from '../../../workspace/bounds';
import { LocalOnly } from '../../../workspace/guards/local-only';
import { Reader } from '../../../workspace/reader';
import { localFiles } from '../../../workspace/versions/local-files';
import type { Core } from '../../core';
import type { Feature } from '../../feature';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_MIB = 2;

/** A file that an agent could not read unasked counts as absent: a secret or local-only one, or a link that leads out. */
async function instructionsIn(setup: SkillSetup): Promise<{ path: string; text: string } | undefined> {
  const bounds = await boundsOf({ ...setup, attachments: [] });
  const localOnly =
    setup.local_only &&
    (await LocalOnly.of(bounds, setup.local_only, await localFiles(bounds, ''), async () => 'nobody asked'));
  const reader = new Reader(bounds, [], localOnly);
  for (const name of NAMES) {
    const { path, text = '' } = (await reader.text(name, MAX_MIB).catch(() => undefined)) ?? {};
    if (path && text.trim()) return { path, text: text.trim().slice(0, MAX.agentsMdChars) };
  }
  return undefined;
}

export function agentsMd({ agentSetup, secrets }: Pick<Core, 'agentSetup' | 'secrets'>): Feature {
  return {
    commands: {},
    brief: ({ agent }, { start }) => ({
      agents_md: start.agents_md?.find(({ agent_ids }) => agent_ids.includes(agent.id)),
    }),
    async beforeStart(place) {
      const byWorkspace = new Map<string, { setup: SkillSetup; agent_ids: string[] }>();
      for (const agent of place.team.agents.filter((one) => hasAbility(one, 'project') && !one.remote)) {
        const { setup } = agentSetup.skillsFor(place, agent);
        const agent_ids = [...(byWorkspace.get(setup.workspace)?.agent_ids ?? []), agent.id];
        byWorkspace.set(setup.workspace, { setup, agent_ids });
      }
      const each = [...byWorkspace.values()].map(async ({ setup, agent_ids }) => {
        // The start of the run says what is wrong with a workspace.
        const found = await instructionsIn(setup).catch(() => undefined);
        return found ? [{ ...found, agent_ids }] : [];
      });
      const agents_md = (await Promise.all(each)).flat();
      return agents_md.length > 0 ? { agents_md } : {};
    },
    atStart: ({ agents_md }) =>
      agents_md && { agents_md: agents_md.map((file) => ({ ...file, text: secrets.hide(file.text) })) },
  };
}
