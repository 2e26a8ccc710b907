import type { TeamSummary } from '@protocol/api';
import { counted, when } from '../../ui/text/format';

/** What to say beside a team's name. Where others have that name too, it tells them apart. */
export function aboutTeam(
  { path, name, agent_count, problem, changed_at }: TeamSummary,
  all: TeamSummary[],
): string {
  if (problem) return 'Cannot be opened';
  const twins = all.filter((other) => other.name === name && other.path !== path);
  if (twins.length === 0) return counted(agent_count, 'agent');
  const lastParts = (whole: string, count: number): string => whole.split(/[/\\]/).slice(-count).join('/');
  const count = [1, 2, 3].find((parts) =>
    twins.every((other) => lastParts(other.path, parts) !== lastParts(path, parts)),
  );
  return `${(count ? lastParts(path, count) : path).replace(/\.team\.\w+$/, '')} · ${when(changed_at)}`;
}
