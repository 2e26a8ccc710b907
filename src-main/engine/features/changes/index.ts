import { fail } from '../../../domain/problem';
import type { Context, Handlers, Prefixed } from '../../feature';

function runOf({ runtime }: Context, run_id: string): { run_id: string; is_over: boolean } {
  return { run_id, is_over: runtime.summary(run_id).status !== 'running' };
}

export const changeCommands: Handlers<Prefixed<'changes'>> = {
  'changes.list': (context, { run_id }) => context.versions.ask('list', runOf(context, run_id)),
  'changes.diff': ({ versions }, input) => versions.ask('diff', input),
  'changes.compare': (context, { a, b }) =>
    context.versions.ask('compare', { a: runOf(context, a), b: runOf(context, b) }),

  async 'changes.restore'(context, request) {
    const { run_id, dry_run } = request;
    if (!runOf(context, run_id).is_over)
      fail('conflict', `Run ${run_id} is still going on.`, {
        hint: 'Stop it first. No file was touched.',
        command: `muster stop ${run_id}`,
      });
    try {
      return await context.versions.ask('restore', request);
    } finally {
      if (!dry_run) context.runtime.notices.post({ type: 'changes', run_id });
    }
  },
};
