import { describeTrigger } from '../../../domain/features/triggers/kinds';
import type { TriggerStatus } from '../../../protocol/commands/unattended/triggers';

/** On this machine's clock. */
export const localTime = (at: number): string => new Date(at).toLocaleString('sv');

export const withNextTime = ({ trigger, next: [at] }: TriggerStatus): string =>
  describeTrigger(trigger) + (at === undefined ? '' : `: next at ${localTime(at)}`);
