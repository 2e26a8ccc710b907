import { Approval, DECISIONS, Decision } from '../../protocol/events/approval';

export function decisionsFor({ kind, preview }: Pick<Approval, 'kind' | 'preview'>): Decision[] {
  return DECISIONS[kind].filter((decision) => decision !== 'allow-always' || preview.standing !== 'none');
}
