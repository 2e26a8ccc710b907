import type { ResolvedModel } from '../protocol/team/model';

export function serversOf({ base_url, pool = [] }: Pick<ResolvedModel, 'base_url' | 'pool'>): string[] {
  return [...new Set([base_url, ...pool])];
}

/** The model as one server of its pool has it. */
export function onServer(model: ResolvedModel, base_url = model.base_url): ResolvedModel {
  return { ...model, base_url, pool: undefined };
}
