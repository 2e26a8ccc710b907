import { create } from 'zustand';
import type { Moves } from '../../entities/team/fragments';
import type { Point } from '../../entities/team/layout';

/** `at` is a point of the screen. */
export type OpenMenu = { at: Point } & (
  | { type: 'edge'; index: number }
  | { type: 'problems'; agentId: string }
  /** An edge will lead from `from` to the agent that is chosen. That goes here, or `beside` the other. */
  | { type: 'add'; from?: string; beside?: boolean }
  | { type: 'selection' }
);

interface CanvasStore {
  menu: OpenMenu | null;
  /** The note that is being written in. */
  writing: number | null;
  /** Whether the user has panned or zoomed since the team was last fitted. */
  viewMoved: boolean;
}

export const useCanvas = create<CanvasStore>(() => ({ menu: null, writing: null, viewMoved: false }));

interface Drag {
  /** The ids of the nodes under the pointer. It is the same set for as long as the drag lasts. */
  lifted?: Set<string>;
  /** Where they are. The team learns that only when they are dropped. */
  moves?: Moves;
}

export const useDrag = create<Drag>(() => ({}));

export const endDrag = (): void => useDrag.setState({}, true);

export const openMenu = (menu: OpenMenu): void => useCanvas.setState({ menu });
export const markViewMoved = (): void => useCanvas.setState({ viewMoved: true });

export function below(element: Element): Point {
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom };
}

export const focusCanvas = (): void =>
  document.querySelector<HTMLElement>('.canvas')?.focus({ preventScroll: true });

export const nodeElement = (id: string): HTMLElement | null =>
  document.querySelector(`.react-flow__node[data-id="${CSS.escape(id)}"]`);

export const focusNode = (id: string): void => nodeElement(id)?.focus({ preventScroll: true });

/** A note has no id, so its node is named by its place in the team's list. */
const NOTE_PREFIX = '#note ';
export const noteId = (index: number): string => `${NOTE_PREFIX}${index}`;
export const noteIndex = (id: string): number | undefined =>
  id.startsWith(NOTE_PREFIX) ? Number(id.slice(NOTE_PREFIX.length)) : undefined;
