import type { Handlers, Prefixed } from './context';

export const feedCommands: Handlers<Prefixed<'feed'>> = {
  'feed.teams': async ({ teams, store }) =>
    (await teams.list()).filter(({ path }) => store.preferences.isTrusted(path)),
  'feed.head': ({ store }) => store.feed.head(),
  'feed.read': ({ store }, { after, limit, ...scope }) => store.feed.read(scope, after, limit),
  'feed.messages': ({ store }, { team_path, chat_id, limit }) =>
    store.feed.messages(team_path, chat_id, limit),
  'feed.unended': ({ store, runtime }, scope) => store.feed.unended(scope).map((id) => runtime.summary(id)),
};
