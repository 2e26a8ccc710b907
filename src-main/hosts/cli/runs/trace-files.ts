import { createReadStream, createWriteStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { rename } from '../../../disk/held-files';
import { ProblemError, fail, toProblem } from '../../../domain/problem';
import { checkTraceSize, exportTrace, importTrace } from '../../../domain/trace-file';
import type { Api } from '../../../protocol/api';
import { MAX } from '../../../protocol/limits';
import { TRACE_FILES, TRACE_FORMATS, type TraceFormat } from '../../../protocol/views/trace-format';
import { type WithEngine, withApi } from '../host';
import { type JsonOption, commandOnRun, oneOf } from '../options';
import { harmless, print, printJson, tell } from '../output';
import { findRun } from './lookup';

interface TraceOptions {
  format?: TraceFormat;
  out?: string;
  content?: boolean;
}

function formatOf(path = ''): TraceFormat {
  const name = path.toLowerCase();
  if (name.endsWith('.json')) return 'otlp';
  return TRACE_FORMATS.find((format) => name.endsWith(TRACE_FILES[format].ending)) ?? 'hiacp';
}

/** A file is replaced only by a whole export. A pipe or a device is written as it is. */
async function save(pieces: AsyncIterable<string>, out: string): Promise<void> {
  const existing = await stat(out).catch(() => undefined);
  if (existing?.isDirectory()) fail('bad_input', `${out} is a folder. Give the path of a file.`);
  const draft = existing && !existing.isFile() ? undefined : `${out}.${process.pid}.part`;
  try {
    await pipeline(pieces, createWriteStream(draft ?? out));
    if (draft) await rename(draft, out);
  } catch (error) {
    if (draft) await rm(draft, { force: true }).catch(() => undefined);
    if (error instanceof ProblemError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ENOENT')
      fail('not_found', `The folder of ${out} does not exist.`);
    fail('save_failed', `${out} could not be written: ${toProblem(error).message}`);
  }
}

async function writeTrace(api: Api, wanted: string, { format, out, content }: TraceOptions): Promise<void> {
  const { run_id } = await findRun(api, wanted);
  const { pieces, note } = await exportTrace(api, { run_id, format: format ?? formatOf(out), content });
  if (note) tell(note);
  if (out !== undefined) {
    await save(pieces, out);
    return tell(`Wrote ${out}`);
  }
  for await (const piece of pieces) {
    // Waiting for each write keeps a slow reader from filling the memory. One that has left ends the export.
    if (await new Promise((written) => process.stdout.write(harmless(piece), written))) return;
  }
}

async function readTrace(api: Api, path: string, { json }: JsonOption): Promise<void> {
  const file = await stat(path).catch(() => fail('not_found', `There is no file ${path}.`));
  if (file.isDirectory()) fail('bad_input', `${path} is a folder. Give the path of a trace.`);
  checkTraceSize(file.size);
  const pieces = createReadStream(path, { encoding: 'utf8', highWaterMark: MAX.tracePieceChars });
  const run = await importTrace(api, pieces);
  if (json) return printJson(run);
  tell(`Imported a run of ${run.team_name}. It can be read and exported, and never runs.`);
  print(run.run_id);
}

export function addTraceCommands(program: Command, withEngine: WithEngine): void {
  commandOnRun(program, 'trace', 'export a run, without its secrets')
    .option(
      '--format <format>',
      `${TRACE_FORMATS.join(', ')} (default: as --out ends, or hiacp)`,
      oneOf(TRACE_FORMATS),
    )
    .option('--out <path>', 'write to this file in place of stdout')
    .option('--content', 'put prompts and results in OTLP spans')
    .action(withApi(withEngine, writeTrace));

  program
    .command('import-trace')
    .description('read a run that was exported as events, and print its new id')
    .argument('<file>', 'what `trace --format events` wrote')
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, readTrace));
}
