// A team whose one agent runs `search_documents` on each message, with Muster's own embedding model.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type EngineDriver, startTeam } from '../e2e/kit/engine-driver';
import { EMBEDDER, fileOf } from '../src-main/models/catalog';

export async function folderTeam(
  files: Record<string, string>,
  others: { id: string; description: string }[] = [],
) {
  const team = await startTeam(
    { agents: [{ id: 'finder', coordinator: 'search_documents' }, ...others] },
    () => undefined,
    {
      files: Object.fromEntries(Object.entries(files).map(([path, text]) => [`work/${path}`, text])),
    },
  );

  let host: EngineDriver = team;
  await team.api.call('team.activate', { path: team.path });

  /** As at the next launch, when no process has built the index. */
  async function restart(): Promise<void> {
    await host.engine.close();
    host = await team.openHost();
    await host.api.call('team.activate', { path: team.path });
  }

  /** It is downloaded, unless MUSTER_EMBEDDER names its file. */
  async function addEmbedder(): Promise<void> {
    const file = process.env.MUSTER_EMBEDDER;
    if (!file)
      return void (await team.api.call('models.download', { provider: 'embedded', name: EMBEDDER.name }));
    mkdirSync(join(team.home, 'models'), { recursive: true });
    symlinkSync(resolve(file), join(team.home, 'models', fileOf(EMBEDDER.source)));
  }

  /** The time is that of the skill's step, from the call to its result. */
  async function search(question: string): Promise<{ sources: string[]; milliseconds: number }> {
    const { state, error } = await host.run(question);
    const [step] = state.root!.steps.values();
    if (step?.outcome?.kind !== 'result') throw new Error(error?.message);
    const { passages, notes = [] } = step.outcome.result as {
      passages: { source: string }[];
      notes?: string[];
    };
    const fault = notes.find((note) => !note.includes('try the words'));
    if (fault) throw new Error(fault);
    return { sources: passages.map(({ source }) => source), milliseconds: step.endedAt! - step.startedAt };
  }

  return {
    ...team,
    addEmbedder,
    search,
    restart,
    pidOf: (id: string) => host.pidOf(id),
    index: () => team.api.call('index.update', { team_path: team.path }),
  };
}
