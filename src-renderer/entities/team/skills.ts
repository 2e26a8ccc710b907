// The open team's skill library. Listing runs skills' code and starts MCP servers, so it is read only while on screen.
import { useEffect } from 'react';
import { create } from 'zustand';
import { toProblem } from '@domain/problem';
import type { SkillLibrary } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import type { SkillCatalog, SkillInfo } from '@protocol/team/skill';
import { api, onReconnect } from '../../bridge/api';
import { coalesce } from '../../bridge/coalesce';
import { teamPath, useTeam } from './store';

/** MCP servers are listed apart from the rest, so that a slow one holds nothing else up. */
interface LibraryStore {
  local?: SkillLibrary;
  /** Absent until the servers, as they are now set up, have answered or failed. */
  served?: SkillCatalog;
  problem?: Problem;
}

const useStore = create<LibraryStore>(() => ({}));
let viewers = 0;

/** Changes whenever a listing from before would be of other folders or servers. */
function setupOf({ file } = useTeam.getState()): string {
  return JSON.stringify([file?.path, file?.trusted, file?.team.mcp_servers]);
}

function reader(read: (team_path: string) => Promise<LibraryStore>): () => Promise<void> {
  return coalesce(async () => {
    const setup = setupOf();
    const next = await read(teamPath()).catch((error: unknown) => ({ problem: toProblem(error) }));
    if (setup === setupOf()) useStore.setState(next);
  });
}

const readLocal = reader(async (team_path) => ({
  local: await api.call('skill.list', { team_path, without_servers: true }),
  problem: undefined,
}));

const readServed = reader(async (team_path) => {
  const { skills, faults } = await api.call('skill.list', { team_path });
  const isServed = ({ source }: { source: string }): boolean => source === 'mcp';
  return { served: { skills: skills.filter(isServed), faults: faults.filter(isServed) } };
});

export function reloadLibrary(): void {
  const { file } = useTeam.getState();
  if (!file || viewers === 0) return;
  void readLocal();
  if (file.team.mcp_servers) void readServed();
  else useStore.setState({ served: { skills: [], faults: [] } });
}

/** The skills in a file that has just been saved. The engine's notice of the change comes later. */
export async function rereadSkillsIn(path: string): Promise<SkillInfo[]> {
  await readLocal();
  return useStore.getState().local?.skills.filter((one) => one.path === path) ?? [];
}

export function retryServers(): void {
  useStore.setState({ served: undefined });
  reloadLibrary();
}

/** Ties the library to the engine and the open team, for as long as the page lives. */
export function connectLibrary(): void {
  api.subscribe(({ type }) => type === 'skills' && reloadLibrary());
  onReconnect(reloadLibrary);
  useTeam.subscribe((now, before) => {
    if (now.file === before.file || setupOf(now) === setupOf(before)) return;
    if (now.file?.path !== before.file?.path) useStore.setState({}, true);
    retryServers();
  });
}

export function useLibrary(): LibraryStore & SkillCatalog {
  const store = useStore();
  useEffect(() => {
    if (++viewers === 1) reloadLibrary();
    return () => void viewers--;
  }, []);
  const parts = [store.local, store.served];
  return {
    ...store,
    skills: parts.flatMap((part) => part?.skills ?? []),
    faults: parts.flatMap((part) => part?.faults ?? []),
  };
}
