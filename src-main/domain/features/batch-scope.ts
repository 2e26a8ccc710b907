import type { Approval } from '../../protocol/events/approval';

/** What a batch can be allowed for all its rows: the skill, or a command's first words. Some calls are always asked about. */
export function batchScopeOf({
  kind,
  skill,
  preview,
}: Approval): { prefix?: string; words: string } | undefined {
  if (kind !== 'permission' || preview.standing) return undefined;
  const prefix = preview.usual_prefix;
  return { prefix, words: prefix ? `commands that begin with "${prefix}"` : `every use of ${skill}` };
}
