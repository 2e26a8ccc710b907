// The open team's breakpoints. They are kept with the settings, and not in the team's file, so they never travel.
import { useMemo } from 'react';
import { breakpointKey } from '@domain/words/debugger';
import type { Breakpoint } from '@protocol/events/debug';
import type { Edge, Team } from '@protocol/team/team';
import { changeSettings, useSettings } from '../settings/store';
import { teamPath, useTeam, useTeamPath } from './store';

export const onEdge = ({ from, to, kind }: Edge): Breakpoint => ({ from, to, kind });

/** Everywhere in the team that can have one. */
export function placesOf({ agents, edges }: Team): Breakpoint[] {
  return [...agents.map(({ id }) => ({ agent: id })), ...edges.map(onEdge)];
}

/** One whose agent or edge is gone does nothing, and is back if that is undone. */
function present(stored: Breakpoint[] | undefined, team: Team): Breakpoint[] {
  if (!stored?.length) return [];
  const places = new Set(placesOf(team).map(breakpointKey));
  return stored.filter((point) => places.has(breakpointKey(point)));
}

export function breakpoints(): Breakpoint[] {
  return present(useSettings.getState().breakpoints?.[teamPath()], useTeam.getState().team);
}

export function useBreakpoints(): Breakpoint[] {
  const path = useTeamPath();
  const stored = useSettings((settings) => settings.breakpoints?.[path]);
  const team = useTeam((store) => store.team);
  return useMemo(() => present(stored, team), [stored, team]);
}

export function useHasBreakpoint(point: Breakpoint): boolean {
  const [path, key] = [useTeamPath(), breakpointKey(point)];
  return useSettings(
    (settings) => settings.breakpoints?.[path]?.some((one) => breakpointKey(one) === key) ?? false,
  );
}

const listeners = new Set<() => void>();

/** Calls `listener` whenever the user sets or removes one. */
export function onBreakpointsSet(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function setBreakpoints(points: Breakpoint[]): void {
  const { [teamPath()]: _earlier, ...others } = useSettings.getState().breakpoints ?? {};
  void changeSettings({ breakpoints: points.length > 0 ? { ...others, [teamPath()]: points } : others });
  for (const listener of listeners) listener();
}

export function toggleBreakpoint(point: Breakpoint): void {
  const all = breakpoints();
  const rest = all.filter((one) => breakpointKey(one) !== breakpointKey(point));
  setBreakpoints(rest.length < all.length ? rest : [...all, point]);
}
