import { readFile } from 'node:fs/promises';
import { attachmentsIn } from '../../protocol/attachments';
import type { FileRef } from '../../protocol/hiacp';
import { MAX } from '../../protocol/limits';
import { fail } from '../../protocol/problem';
import { RunState } from '../../protocol/run-state';
import type { Context, Handlers, Prefixed } from './context';

function stateOf({ store, runtime }: Context, runId: string): RunState {
  runtime.summary(runId);
  return runtime.owned(runId)?.state ?? RunState.from(store.journal.events(runId));
}

/** The path came from a skill, and the file may since have become a link, so the workspace's own guard decides. */
async function locate(
  { outfitter }: Context,
  state: RunState,
  path: string,
): Promise<FileRef & { real: string }> {
  const { boundsOf } = await import('../../workspace/bounds');
  const { openWorkspace } = await import('../../workspace/open');
  // An agent of an inner team may have a workspace of its own.
  const maker = [...state.tasks.values()].findLast(({ steps }) =>
    [...steps.values()].some(
      ({ outcome }) => outcome?.kind === 'result' && outcome.files?.some((file) => file.path === path),
    ),
  );
  const { setup } = outfitter.skillsFor(state.start, maker && { id: maker.agentId });
  const workspace = openWorkspace(await boundsOf(setup));
  return { ...(await workspace.file(path)), real: await workspace.resolve(path, 'read') };
}

export const attachmentCommands: Handlers<Prefixed<'attachment'>> = {
  async 'attachment.list'(context, { run_id }) {
    const state = stateOf(context, run_id);
    const found = await Promise.allSettled(
      attachmentsIn(state).map(({ path }) => locate(context, state, path)),
    );
    return found.flatMap((file) => (file.status === 'fulfilled' ? [file.value] : []));
  },

  async 'attachment.read'(context, { run_id, path }) {
    const state = stateOf(context, run_id);
    if (!attachmentsIn(state).some((file) => file.path === path))
      fail('not_found', `The run has no attachment "${path}".`);
    const { real, ...file } = await locate(context, state, path);
    if (file.size > MAX.attachmentBytes)
      fail('too_large', `${path} is too large to show here.`, { hint: `It is at ${real}.` });
    return { ...file, base64: await readFile(real, 'base64') };
  },
};
