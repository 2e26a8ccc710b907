// Teams and chats under the names that Hermes' tools use: a team is a channel, and a chat is a conversation.
import { basename } from 'node:path';
import { derivedId, newId } from '../../bus/ids';
import { isCheckChat } from '../../domain/checks';
import { fold } from '../../domain/names';
import { fail } from '../../domain/problem';
import type { Api, TeamSummary } from '../../protocol/api';
import type { ChatSummary } from '../../protocol/commands/chats';
import { slugOf } from '../../team-files/slug';

export const PLATFORM = 'muster';
const NAMED_IN_ERRORS = 20;

export interface ChatAddress {
  team_path: string;
  chat_id: string;
}

/** It follows from the file's path, so it outlasts a restart, and a change of the team's name. */
function channelId(teamPath: string): string {
  const name = basename(teamPath).replace(/(\.team)?\.\w+$/i, '');
  return `${slugOf(name)}-${derivedId(teamPath).slice(0, 6)}`;
}

/** The conversation that a team has before anything is said. */
export function mainChat(team_path: string): ChatAddress {
  return { team_path, chat_id: `mcp-${derivedId(team_path).slice(0, 12)}` };
}

export function newChat(team_path: string): ChatAddress {
  return { team_path, chat_id: newId() };
}

export function sessionKey({ team_path, chat_id }: ChatAddress): string {
  const channel = `${PLATFORM}:${channelId(team_path)}`;
  return chat_id === mainChat(team_path).chat_id ? channel : `${channel}:${chat_id}`;
}

const isUsable = ({ problem, agent_count }: TeamSummary): boolean => !problem && agent_count > 0;

function describeTeams(teams: TeamSummary[]): string {
  const named = teams.slice(0, NAMED_IN_ERRORS);
  return named.map(({ path, name }) => `${sessionKey(mainChat(path))} (${name})`).join(', ');
}

/** The teams and chats that one server offers: those of every trusted team, or of `onlyTeam`. */
export class Directory {
  private makingStarter?: Promise<unknown>;

  constructor(
    private readonly api: Api,
    readonly onlyTeam: string | undefined,
  ) {}

  /** Where there is no team to talk to, the one that needs no model is made. */
  async teams(): Promise<TeamSummary[]> {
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
  async find(wanted: string, { mayOpen = false } = {}): Promise<ChatAddress & { team: TeamSummary }> {
    const name = wanted.trim().replace(/^(muster:)?#?/i, '');
    const teams = await this.trusted();
    const named = (one: string): TeamSummary | undefined => {
      const exact = teams.find(({ path }) => channelId(path) === one.toLowerCase());
      const matches = exact ? [exact] : teams.filter((team) => fold(team.name) === fold(one));
      if (matches.length > 1) fail('bad_input', `"${one}" could mean ${describeTeams(matches)}.`);
      return matches[0];
    };
    const whole = named(name);
    if (whole) return { ...mainChat(whole.path), team: whole };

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

  async soleTeam(): Promise<TeamSummary> {
    const teams = await this.teams();
    const [team, other] = teams;
    return team && !other ? team : fail('bad_input', `Name a team: ${describeTeams(teams)}.`);
  }

  private async trusted(): Promise<TeamSummary[]> {
    const teams = await this.api.call('feed.teams', {});
    return teams.filter(({ path }) => this.onlyTeam === undefined || path === this.onlyTeam);
  }
}
