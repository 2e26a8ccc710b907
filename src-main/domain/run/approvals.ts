import { type Approval, DECISIONS, type Decision, type Preview } from '../../protocol/events/approval';

export function decisionsFor({ kind, preview }: Pick<Approval, 'kind' | 'preview'>): Decision[] {
  return DECISIONS[kind].filter((decision) => decision !== 'allow-always' || preview.standing !== 'none');
}

/** The preview, with the scope that an approval of the prefix has. What the scope says of protection stays. */
export function withPrefix(preview: Preview, prefix: string): Preview {
  const exact = `the command \`${preview.body}\``;
  const protection = preview.scope.startsWith(exact)
    ? preview.scope.slice(exact.length)
    : `, as ${preview.scope}`;
  return { ...preview, scope: `\`${prefix}\` with any plain arguments${protection}` };
}

/** An entry of an allow-list that covers some of a skill's commands. */
export const prefixEntry = (skill: string, prefix: string): string => `${skill}(${prefix})`;

export const hostScope = (host: string): string => `sending any text to ${host}`;
/** What "allow always" covers, in words. */
export function coveredBy({ scope, sends_to }: Preview): string {
  return [...new Set([scope, ...(sends_to === undefined ? [] : [hostScope(sends_to)])])].join(', and ');
}
