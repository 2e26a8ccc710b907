// Reads what is at a path, and puts a stored version back there.
import { chmod, mkdir, rmdir, symlink, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { placeWhole } from '../../disk/write-whole';
import type { FileVersion } from '../../protocol/views/changes';
import { hashOf, readContent, readPlainFile, targetOf } from './contents';
import { scanPath, versionOf } from './scan';
import type { VersionStore } from './store';

export function readVersion(root: string, path: string): FileVersion | null {
  const version = versionOf(scanPath(root, path));
  if (version?.kind === 'link') return { ...version, target: targetOf(join(root, path)) };
  const bytes = version?.kind === 'file' && readPlainFile(join(root, path));
  return version && bytes ? { ...version, hash: hashOf(bytes) } : version;
}

/**
 * Makes `path` be `wanted`, where `found` is now. No link may lie above it, and a folder that goes must be empty.
 * Call it in the file's turn.
 */
export async function putVersion(
  store: VersionStore,
  root: string,
  path: string,
  found: FileVersion | null,
  wanted: FileVersion | null,
): Promise<void> {
  const real = join(root, path);
  const bytes = wanted?.kind === 'file' ? readContent(store, wanted.hash) : undefined;
  if (wanted?.kind === 'file' && !bytes) throw new Error('its version is no longer kept');
  // Replacing a link would write where it leads.
  if (found && (found.kind !== wanted?.kind || found.kind === 'link'))
    await (found.kind === 'folder' ? rmdir : unlink)(real);
  if (!wanted) return;
  await mkdir(wanted.kind === 'folder' ? real : dirname(real), { recursive: true });
  if (wanted.kind === 'link') return symlink(wanted.target ?? '', real);
  if (bytes) await placeWhole(real, bytes, { mode: wanted.mode });
  else await chmod(real, wanted.mode);
}
