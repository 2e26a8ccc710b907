// Runs as files. Each function rejects with a problem to show.
import { exportTrace, importTrace } from '@domain/trace-file';
import type { Input } from '@protocol/api';
import { TRACE_FILES } from '@protocol/views/trace-format';
import { api } from '../../bridge/api';
import { openTeam } from '../../entities/navigation/open-team';
import { showTrace } from '../../entities/window/selection';
import { saveFile } from '../../ui/controls/files';
import { toast } from '../../ui/overlays/toasts';

type Wanted = Input<'export.begin'>;

async function fileOf(wanted: Wanted): Promise<File> {
  const { file_name, note, pieces } = await exportTrace(api, wanted);
  // As blobs, the pieces of a long run stay out of the page's own memory.
  const parts: Blob[] = [];
  for await (const piece of pieces) parts.push(new Blob([piece]));
  if (note) toast({ text: note });
  return new File(parts, file_name, { type: TRACE_FILES[wanted.format].media_type });
}

export async function saveTrace(wanted: Wanted): Promise<void> {
  const file = await fileOf(wanted);
  saveFile(file.name, file);
}

export async function copyTrace(wanted: Wanted): Promise<void> {
  await navigator.clipboard.writeText(await (await fileOf(wanted)).text());
}

async function* textIn(file: File): AsyncIterable<string> {
  const reader = file.stream().pipeThrough(new TextDecoderStream()).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}

export async function openTraceFile(file: File): Promise<void> {
  const { run_id, team_path, chat_id } = await importTrace(api, textIn(file));
  await openTeam(team_path, chat_id);
  showTrace(run_id);
}
