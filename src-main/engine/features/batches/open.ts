// Reads a batch's source into the journal.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { derivedId, newId } from '../../../bus/ids';
import { fail } from '../../../domain/problem';
import { isRecord } from '../../../domain/record';
import { fieldsIn } from '../../../domain/routing/output-schema';
import { reachedFrom } from '../../../domain/team/edges';
import { requireInputs } from '../../../domain/team/inputs';
import type { StoredBatch } from '../../../journal/features/batches';
import type { ParsedInput } from '../../../protocol/api';
import type { BatchPlan } from '../../../protocol/views/batch';
import type { PinnedTeam } from '../../runs/start';
import { type BatchJobs, onThread } from './out-file';
import type { Parts } from './parts';
import { formatOfResults, isSameFile, wholePath } from './paths';
import { stopRows } from './rows';

const LOOKS = new Set(['position', 'color', 'icon', 'sticky_notes']);

/** It changes with all that bears on a result. */
export function versionOf({ store }: Parts, { team }: PinnedTeam): string {
  const setup = [team, store.preferences.settings().default_model];
  return derivedId(JSON.stringify(setup, (key, value: unknown) => (LOOKS.has(key) ? undefined : value)));
}

/** The fields of the lead's output, and of the stages after it. */
function fieldsOf({ team: { agents, edges, lead } }: PinnedTeam): string[] {
  const onward = edges.filter(({ kind, for_each }) => kind === 'next' && !for_each);
  const stages = reachedFrom([lead], onward);
  const outputs = [...stages].map((id) => agents.find((agent) => agent.id === id)?.output).filter(isRecord);
  return [...new Set(outputs.flatMap((output) => fieldsIn(output).map(([name]) => name)))];
}

/** Gives the hash of a file that is to be written over. */
async function checkOut(
  thread: BatchJobs,
  { source, out }: BatchPlan,
  isOwn: boolean,
  overwrite = false,
): Promise<string | undefined> {
  formatOfResults(out);
  if (isSameFile(source, out))
    fail('bad_input', `The results cannot go to ${basename(out)}, which has the rows.`, {
      hint: 'Choose another file for them.',
    });
  const there = statSync(out, { throwIfNoEntry: false });
  if (there && !there.isFile()) fail('bad_input', `The results cannot go to ${out}, which is no file.`);
  if (!there?.size) return undefined;
  if (overwrite) return thread.ask('hash', out);
  return isOwn
    ? undefined
    : fail('file_exists', `${out} exists, and does not hold this batch's results.`, {
        hint: 'Choose another file, or have it overwritten: --overwrite on the command line.',
      });
}

const essenceOf = ({ prompt, sheet, inputs = {}, workspace, mode = 'ask' }: BatchPlan): string =>
  JSON.stringify([prompt, sheet, inputs, workspace, mode]);

/** A batch that another command has under way is given as it is, if the same is asked of it. */
export async function openBatch(
  parts: Parts,
  { overwrite, ...given }: ParsedInput<'batch.open'>,
): Promise<{ id: string; dropped: number; outdated: number }> {
  const { store, starter, agentSetup, secrets } = parts;
  const { batches } = store;
  const pinned = await starter.pin(given.team_path);
  const team_path = pinned.document.path;
  const place = { ...starter.placeOf(pinned.document, given), team: pinned.team };
  agentSetup.learnSecrets(place, store.preferences.settings().default_model);
  requireInputs(pinned.team, given.inputs);
  const { sheet, workspace, mode } = given;
  const [source, out] = [wholePath(given.source), wholePath(given.out)];
  const body = {
    source,
    out,
    sheet,
    workspace,
    mode,
    ...secrets.hide({ prompt: given.prompt, inputs: given.inputs }),
  };
  const plan = { ...body, team_path };
  const joined = (batch: StoredBatch) =>
    essenceOf(batch) === essenceOf(plan)
      ? { id: batch.batch_id, dropped: 0, outdated: 0 }
      : fail('conflict', `A batch with another prompt or other settings is writing to ${out} now.`, {
          hint: 'Pause it first, or choose another file.',
        });

  return onThread(parts, async (thread) => {
    const known = batches.find(team_path, plan);
    if (known && batches.liveOwnerOf(known)) return joined(known);
    const replaced = await checkOut(thread, plan, known?.written[out] !== undefined, overwrite);
    const read = await thread.ask('load', { plan, own: [out, ...Object.keys(known?.written ?? {})] });
    const fresh = { ...body, ...read, fields: fieldsOf(pinned), isWhole: false, problem: undefined };
    const batch = batches.findOrAdd(newId(), team_path, { ...fresh, created_at: Date.now(), written: {} });
    const id = batch.batch_id;
    if (batches.claim(id)) return joined(batch);
    try {
      const before = batches.totals(id).counts.completed;
      batches.change(id, { ...fresh, written: { ...batch.written, ...(replaced && { [out]: [replaced] }) } });
      batches.unplaceRows(id);
      for (let page; (page = await thread.ask('takeRows')).length > 0;)
        batches.putRows(
          id,
          page.map((row) => ({ ...row, input: secrets.hide(row.input) })),
        );
      await stopRows(parts, id, batches.abandonedRows(id));
      batches.change(id, { isWhole: true }, { synced: true });
      const dropped = Math.max(0, before - batches.totals(id).counts.completed);
      return { id, dropped, outdated: batches.countOutdated(id, versionOf(parts, pinned)) };
    } finally {
      batches.release(id);
    }
  });
}
