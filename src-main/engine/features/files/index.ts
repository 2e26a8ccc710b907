import type { Core } from '../../core';
import type { Feature, Prefixed } from '../../feature';
import type { jobs } from './jobs';

/** Browsing a workspace, for the window's Files pane. */
export function files({ threads }: Pick<Core, 'threads'>): Feature<Prefixed<'files'>> {
  const browsing = threads.own<typeof jobs>('features/files');
  return {
    commands: {
      'files.list': (input) => browsing.ask('list', input),
      'files.read': (input) => browsing.ask('read', input),
      'files.changed': (input) => browsing.ask('changed', input),
    },
  };
}
