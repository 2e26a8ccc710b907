import type { SkillRunner, SkillRunnerOptions } from './runner';

/** Costs nothing until it is first used: most agents have no skills, and all of them should start quickly. */
export function createSkillRunner(options: SkillRunnerOptions): SkillRunner {
  let runner: Promise<SkillRunner> | undefined;
  const started = (): Promise<SkillRunner> =>
    (runner ??= import('./router').then(({ SkillRouter }) => new SkillRouter(options)));
  return {
    list: async (setup, wanted) =>
      wanted?.length === 0 ? { skills: [], faults: [] } : (await started()).list(setup, wanted),
    preview: async (call) => (await started()).preview(call),
    execute: async (call, team) => (await started()).execute(call, team),
    close: async () => (await runner)?.close(),
  };
}
