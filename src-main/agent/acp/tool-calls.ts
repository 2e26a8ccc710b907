// An outside coding agent's tool call, as a step and as a question to the user.
import { resolve } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { asText } from '../../domain/messages';
import { problem } from '../../domain/problem';
import { recordOf } from '../../domain/record';
import { clipped } from '../../domain/words/figures';
import type { Effect, Preview } from '../../protocol/events/approval';
import type { StepOutcome, ToolInput } from '../../protocol/events/step';
import { MAX } from '../../protocol/limits';
import { ACP_MAX } from '../../protocol/team/acp';
import { isUndoable } from '../../skills/hosted/undoable';
import { Excerpt } from '../../skills/output';
import { prefixesOf } from '../../skills/sandbox/command-prefixes';
import { type Bounds, resolveWithin } from '../../workspace/bounds';
import { lastChangeFor } from '../../workspace/guards/code-changes';
import { runsCommands } from '../../workspace/guards/command-files';
import { Withholding } from '../../workspace/guards/withheld';
import { isWithin, realPath, shownPath } from '../../workspace/paths';
import { diffOf } from '../../workspace/text/diff';
import { isScanned } from '../../workspace/versions/scan';
import { scopeOfWrites } from '../../workspace/write';

/** All that the program has said of a call so far. */
export type ToolCall = ToolCallUpdate;

const READING = ['read', 'search', 'think', 'fetch'];
const EDITING = ['edit', 'delete', 'move'];
const PATH_KEYS = /^(file_?path|path|absolute_path|source|destination)$/i;

export const effectOf = ({ kind }: ToolCall): Effect => (READING.includes(kind ?? '') ? 'read' : 'write');
export const isEdit = ({ kind }: ToolCall): boolean => EDITING.includes(kind ?? '');

const diffsOf = ({ content }: ToolCall) => (content ?? []).filter((part) => part.type === 'diff');

function excerpt(text: string): string {
  const kept = new Excerpt(ACP_MAX.callChars / 2);
  kept.add(text);
  return String(kept);
}

/** The files that it names, as absolute paths. */
export function pathsOf(call: ToolCall, root: string): string[] {
  const given = Object.entries(recordOf(call.rawInput)).flatMap(([key, value]) =>
    PATH_KEYS.test(key) && typeof value === 'string' ? value : [],
  );
  const listed = [...diffsOf(call), ...(call.locations ?? [])].map(({ path }) => path);
  return [...new Set([...listed, ...given].map((path) => resolve(root, path)))];
}

const shown = (path: string, root: string): string => (isWithin(path, root) ? shownPath(path, root) : path);

const namesOf = (call: ToolCall, root: string): string[] =>
  pathsOf(call, root).map((path) => shown(path, root));

function commandOf(call: ToolCall): string | undefined {
  if (call.kind !== 'execute') return undefined;
  const { command } = recordOf(call.rawInput);
  if (!Array.isArray(command)) return asText(command) || (call.title ?? undefined);
  return command.map((word) => (/^[\w./=:-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

export function stepInputOf(call: ToolCall, root: string): ToolInput {
  const command = commandOf(call);
  const path = command ? '' : namesOf(call, root).join(', ');
  const text = asText(call.rawInput);
  const given = {
    ...(command ? { command: excerpt(command) } : path && { path: excerpt(path) }),
    title: clipped(call.title ?? ''),
    input: text.length > ACP_MAX.callChars ? excerpt(text) : call.rawInput,
  };
  return { kind: 'tool', name: call.kind ?? 'other', arguments: given, skill: true };
}

export function outcomeOf(call: ToolCall, root: string): StepOutcome {
  const parts = (call.content ?? []).flatMap((part) => {
    if (part.type === 'diff')
      return diffOf(shown(resolve(root, part.path), root), part.oldText ?? undefined, part.newText);
    return part.type === 'content' && part.content.type === 'text' ? part.content.text : [];
  });
  const text = excerpt(parts.join('\n') || asText(call.rawOutput));
  return call.status === 'failed'
    ? { kind: 'error', problem: problem('skill_failed', text || 'It gave no reason.') }
    : { kind: 'result', result: text };
}

/** Why no standing approval for the workspace covers this file. */
async function cautionFor(
  bounds: Bounds,
  named: string,
  writes: boolean,
): Promise<Partial<Preview> | undefined> {
  const real = await realPath(named);
  const path = shown(real, bounds.root);
  const whole = resolve(bounds.copiedFrom ?? bounds.root, path);
  const own = { scope: `${writes ? 'changing' : 'reading'} ${whole}`, unprotected: true };
  const isInBounds = await resolveWithin(bounds, named, writes ? 'write' : 'read').then(Boolean, () => false);
  if (!isWithin(real, bounds.root) && (writes || !isInBounds))
    return {
      ...own,
      standing: 'grant',
      note: `${path} is outside the workspace, where nothing can be undone.`,
    };
  if (!isInBounds) return { ...own, standing: 'none', note: `${path} is one of Muster's own files.` };
  if (writes && (await runsCommands(bounds.root, { named, real })))
    return { ...own, standing: 'none', note: `Other programs run commands from ${path}.` };
  if (await new Withholding(bounds).withholds({ named, real, path }))
    return { ...own, standing: writes ? 'none' : 'grant', note: `${path} is a secret file.` };
  return undefined;
}

/** What the program says that it is about to do. */
export async function previewOf(call: ToolCall, bounds: Bounds): Promise<Preview> {
  const { root } = bounds;
  const command = commandOf(call);
  if (command)
    return {
      title: 'Run a command',
      format: 'command',
      body: command,
      scope: `the command \`${command}\``,
      ...prefixesOf(command),
      changed_at: await lastChangeFor(bounds, command),
      note: "The program runs it by itself, outside Muster's sandbox for commands.",
      unprotected: true,
    };
  const paths = pathsOf(call, root);
  const names = namesOf(call, root);
  const title = clipped(call.title || call.name || `Use a tool (${call.kind ?? 'other'})`);
  const diff = diffsOf(call)
    .map(({ path, oldText, newText }) =>
      diffOf(shown(resolve(root, path), root), oldText || undefined, newText),
    )
    .join('\n');
  const body = diff || JSON.stringify(call.rawInput ?? { title, paths: names }, null, 2);
  const plain: Preview = {
    title,
    format: diff ? 'diff' : 'json',
    body: body.slice(0, MAX.resultChars),
    scope: `calls of "${title}"`,
  };
  const writes = effectOf(call) === 'write';
  const cautions = (await Promise.all(paths.map((path) => cautionFor(bounds, path, writes)))).filter(Boolean);
  if (cautions.length > 1) return { ...plain, ...cautions[0], standing: 'none' };
  if (cautions[0] || !isEdit(call) || paths.length === 0) return { ...plain, ...cautions[0] };
  const files = names.map((path) => ({ path }));
  const verb = { delete: 'Delete', move: 'Move' }[String(call.kind)] ?? 'Change';
  return {
    ...plain,
    title: clipped(`${verb} ${names.join(', ')}`),
    scope: scopeOfWrites(bounds),
    undoable: names.every(isScanned) && (await isUndoable(bounds, files)),
  };
}
