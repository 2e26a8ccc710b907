import { create } from 'zustand';
import { toProblem } from '@domain/problem';
import type { Problem } from '@protocol/problem';

interface Toast {
  id: number;
  text: string;
  problem?: Problem;
  action?: { label: string; run: () => void };
  /** Its action works only on the open team, so it goes when that does. */
  ofTeam?: boolean;
}

const MOST_SHOWN = 3;
let lastId = 0;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function toast(content: Omit<Toast, 'id'>): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts, { ...content, id: ++lastId }].slice(-MOST_SHOWN),
  }));
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((one) => one.id !== id) }));
}

export function dismissTeamToasts(): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter(({ ofTeam }) => !ofTeam) }));
}

/** Shows the failure of something that the user asked for. Says whether it succeeded. */
export async function orToast(work: Promise<unknown>): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    const problem = toProblem(error);
    toast({ text: problem.message, problem });
    return false;
  }
}

/** An event handler that may be async. If it rejects, the problem is shown. */
export function reporting<Argument>(handler: ((argument: Argument) => unknown) | undefined) {
  return (argument: Argument): void => void orToast(Promise.resolve(handler?.(argument)));
}
