/**
 * A write past a limit on file size must fail as on a full disk, and not end the host. Node ignores the signal that
 * comes with it, but only until write-file-atomic has once listened for it.
 */
export function surviveFileSizeLimit(): void {
  process.on('SIGXFSZ', () => undefined);
}
