import { CalendarClock, FolderInput, type LucideIcon, Webhook } from 'lucide-react';
import type { TriggerKind } from '@protocol/team/trigger';

export const KIND_ICONS: Record<TriggerKind, LucideIcon> = {
  schedule: CalendarClock,
  webhook: Webhook,
  folder: FolderInput,
};

const OPTIONS = {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
} as const;
const NEAR = new Intl.DateTimeFormat(undefined, { ...OPTIONS, weekday: 'short' });
const FAR = new Intl.DateTimeFormat(undefined, { ...OPTIONS, year: 'numeric' });
const NEAR_MS = 180 * 24 * 60 * 60 * 1000;

/** On this machine's clock. */
export const dayAndTime = (at: number): string =>
  (Math.abs(at - Date.now()) < NEAR_MS ? NEAR : FAR).format(at);

export const listTimes = (times: number[]): string => [...new Set(times.map(dayAndTime))].join(' · ');
