import type { Core } from '../../core';
import type { Handlers, Prefixed } from '../../feature';
import { holdsLocalOnly, withoutLocalOnly } from '../privacy/feed';

type Parts = Pick<Core, 'teams' | 'store' | 'runs'>;

export const feedCommands: Handlers<Prefixed<'feed'>, Parts> = {
  'feed.teams': async ({ teams, store: { preferences } }) =>
    (await teams.list())
      .filter(({ path }) => preferences.isTrusted(path))
      .map((team) => ({ ...team, first_path: preferences.firstPathOf(team.path) })),
  'feed.head': ({ store }) => store.feed.head(),
  'feed.read': ({ store }, { after, limit, ...scope }) =>
    withoutLocalOnly(store.journal, store.feed.read(scope, after, limit)),
  'feed.messages': ({ store }, { team_path, chat_id, limit }) => {
    const { total, messages } = store.feed.messages(team_path, chat_id, limit);
    return { total, messages: withoutLocalOnly(store.journal, messages) };
  },
  'feed.unended': ({ store, runs }, scope) =>
    store.feed
      .unended(scope)
      .filter((id) => !holdsLocalOnly(store.journal, id))
      .map((id) => runs.summary(id)),
};
