// Teams and chats under the names that Hermes' tools use: a team is a channel, and a chat is a conversation.
import { basename } from 'node:path';
import { derivedId, newId } from '../../bus/ids';
import { isCheckChat } from '../../domain/checks';
import { nameKey } from '../../domain/names';
import { fail } from '../../domain/problem';
import type { Api } from '../../protocol/api';
import type { ChatSummary } from '../../protocol/commands/chats';
import type { FeedTeam } from '../../protocol/commands/mcp';
import { slugOf } from '../../team-files/slug';

export const PLATFORM = 'muster';
const NAMED_IN_ERRORS = 20;

export interface ChatAddress {
  team_path: string;
  chat_id: string;
}

/** It follows from the file's first path, so it outlasts a restart, and a new name for the team or its file. */
function channelId(firstPath: string): string {
  const name = basename(firstPath).replace(/(\.team)?\.\w+$/i, '');
  return `${slugOf(name)}-${derivedId(firstPath).slice(0, 6)}`;
}

/** The conversation that a team has before anything is said. */
export const mainChatId = (firstPath: string): string => `mcp-${derivedId(firstPath).slice(0, 12)}`;

export function newChat(team_path: string): ChatAddress {
  return { team_path, chat_id: newId() };
}

/** Without a chat, that of the team's main conversation. */
export function sessionKey(firstPath: string, chat_id?: string): string {
  const channel = `${PLATFORM}:${channelId(firstPath)}`;
  return !chat_id || chat_id === mainChatId(firstPath) ? channel : `${channel}:${chat_id}`;
}

const isUsable = ({ problem, agent_count }: FeedTeam): boolean => !problem && agent_count > 0;

function describeTeams(teams: FeedTeam[]): string {
  const named = teams.slice(0, NAMED_IN_ERRORS);
  return named.map(({ first_path, name }) => `${sessionKey(first_path)} (${name})`).join(', ');
}

/** The teams and chats that one server offers: those of every trusted team, or of `onlyTeam`. */
export class Directory {
  private makingStarter?: Promise<unknown>;
  private readonly firstPaths = new Map<string, string>();

  constructor(
    private readonly api: Api,
    readonly onlyTeam: string | undefined,
  ) {}

  /** Where there is no team to talk to, the one that needs no model is made. */
  async teams(): Promise<FeedTeam[]> {
    const teams = await this.trusted();
    if (this.onlyTeam !== undefined) return teams;
    if (teams.some(isUsable)) return teams.filter(isUsable);
    await (this.makingStarter ??= this.api
      .call('starter.open', {})
      .finally(() => (this.makingStarter = undefined)));
    return (await this.trusted()).filter(isUsable);
  }

  async chats(team_path: string): Promise<ChatSummary[]> {
    return (await this.api.call('chat.list', { team_path })).filter(({ chat_id }) => !isCheckChat(chat_id));
  }

  /** Takes a session key, or a team's name with or without `muster:#`. With `mayOpen`, `TEAM:new` is a new chat. */
  async find(wanted: string, { mayOpen = false } = {}): Promise<ChatAddress & { team: FeedTeam }> {
    const name = wanted.trim().replace(/^(muster:)?#?/i, '');
    const teams = await this.trusted();
    const named = (one: string): FeedTeam | undefined => {
      const exact = teams.find(({ first_path }) => channelId(first_path) === one.toLowerCase());
      const matches = exact ? [exact] : teams.filter((team) => nameKey(team.name) === nameKey(one));
      if (matches.length > 1) fail('bad_input', `"${one}" could mean ${describeTeams(matches)}.`);
      return matches[0];
    };
    const whole = named(name);
    if (whole) return { team_path: whole.path, chat_id: mainChatId(whole.first_path), team: whole };

    const cut = name.lastIndexOf(':');
    const team = cut > 0 ? named(name.slice(0, cut)) : undefined;
    const chat = name.slice(cut + 1).toLowerCase();
    if (team && mayOpen && chat === 'new') return { ...newChat(team.path), team };
    const known = team && (await this.chats(team.path)).find(({ chat_id }) => chat_id.toLowerCase() === chat);
    if (known) return { team_path: team.path, chat_id: known.chat_id, team };
    return fail('not_found', `Conversation not found: ${wanted.slice(0, 200)}.`, {
      hint: `The teams are: ${describeTeams(await this.teams())}. One that the user has not trusted is not offered.`,
    });
  }

  async keyOf({ team_path, chat_id }: ChatAddress): Promise<string> {
    if (!this.firstPaths.has(team_path)) await this.trusted();
    return sessionKey(this.firstPaths.get(team_path) ?? team_path, chat_id);
  }

  async soleTeam(): Promise<FeedTeam> {
    const teams = await this.teams();
    const [team, other] = teams;
    return team && !other ? team : fail('bad_input', `Name a team: ${describeTeams(teams)}.`);
  }

  private async trusted(): Promise<FeedTeam[]> {
    const teams = await this.api.call('feed.teams', {});
    for (const { path, first_path } of teams) this.firstPaths.set(path, first_path);
    return teams.filter(({ path }) => this.onlyTeam === undefined || path === this.onlyTeam);
  }
}
