import type { Deletion, RepairReport } from '../../protocol/views/storage';
import { counted } from './figures';

export function sizeInWords(bytes: number): string {
  if (bytes < 999_500) return `${Math.round(bytes / 1e3)} kB`;
  return bytes < 999.95e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export function describeDeletion({ runs, freed_bytes }: Deletion): string {
  if (runs === 0) return 'There was no such run to delete.';
  return `Deleted ${counted(runs, 'run')}, which freed ${sizeInWords(freed_bytes)}.`;
}

export function describeRepair(report: RepairReport): string[] {
  if (report.sound)
    return [`The journal is sound, with ${counted(report.whole, 'run')}. Nothing was changed.`];
  const { whole, cut, lost, backup, set_aside } = report;
  return [
    backup && `Nothing could be read from the journal, so it was restored from ${backup}.`,
    whole + cut === 0 ? 'No run could be saved.' : `${counted(whole, 'run')} saved whole.`,
    cut > 0 && `${counted(cut, 'run')} saved up to the damage, and ended there.`,
    lost > 0 && `${counted(lost, 'run')} lost.`,
    'Team files and workspaces are as they were. Settings, trust and standing approvals may have to be given again.',
    set_aside && `The damaged journal is kept in ${set_aside}.`,
  ].flatMap((line) => line || []);
}
