import type { Progress } from '../../protocol/views/model-setup';

export function downloadSize(bytes: number): string {
  return bytes >= 999.5e6 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;
}

export function describeProgress({ stage, completed, total }: Progress): string {
  if (stage === 'downloading') return `${downloadSize(completed)} of ${downloadSize(total)}`;
  return stage === 'checking' ? 'Checking the file' : 'Starting';
}
