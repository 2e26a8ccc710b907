// A team with the teams that it uses as nodes, laid out below one folder so that they can travel together.
import { realpath } from 'node:fs/promises';
import { posix, win32 } from 'node:path';
import { fail, toProblem } from '../../domain/problem';
import { nameOf } from '../../domain/team/agents';
import { MAX } from '../../protocol/limits';
import type { Agent } from '../../protocol/team/team';
import { readTeamFile } from '../file';
import { slugOf } from '../slug';
import { type PlacedTeam, pathOfSubteam } from '../subteams';

export interface Member extends PlacedTeam {
  /** Where its file lies in the export. */
  place: string;
}

/** Where a node of the file at `from` points, unless that is outside the folder that both are relative to. */
export function placeOfSubteam(from: string, reference: string): string | undefined {
  const written = reference.trim().replaceAll('\\', '/');
  const place = posix.join(posix.dirname(from), written);
  const isOutside = win32.isAbsolute(written) || /^\.|\/\.|:/.test(place);
  return isOutside || !/\.(ya?ml|json)$/i.test(place) ? undefined : place;
}

/** The outermost first. A file keeps its place if that is below the outermost's, and otherwise moves to `teams`. */
export async function familyOf(outermost: Member): Promise<Member[]> {
  const members = [outermost];
  const isFree = (place: string): boolean =>
    members.every((one) => one.place.toLowerCase() !== place.toLowerCase());

  async function memberAt(outer: Member, reference: string): Promise<Member> {
    const written = pathOfSubteam(outer.path, reference);
    const path = await realpath(written).catch(() => written);
    const known = members.find((one) => one.path === path);
    if (known) return known;
    if (members.length > MAX.agents) fail('too_large', `It holds more than ${MAX.agents} teams.`);
    const { team } = await readTeamFile(path);
    // A link's skills and checks lie beside its target.
    let place = path === written ? placeOfSubteam(outer.place, reference) : undefined;
    const slug = slugOf(team.name);
    for (let count = 1; place === undefined || !isFree(place); count++)
      place = `teams/${slug}${count > 1 ? `-${count}` : ''}/${slug}.team.yaml`;
    const member = { path, team, place };
    members.push(member);
    return member;
  }

  // The list grows as it is walked.
  for (const outer of members) {
    const agents: Agent[] = [];
    for (const agent of outer.team.agents) {
      const reference = agent.team;
      const inner =
        reference &&
        (await memberAt(outer, reference).catch((error: unknown) =>
          fail(
            'team_invalid',
            `"${nameOf(agent)}" stands for the team ${reference}. ${toProblem(error).message}`,
          ),
        ));
      const hasMoved = inner && placeOfSubteam(outer.place, reference) !== inner.place;
      agents.push(
        hasMoved
          ? { ...agent, team: posix.relative(posix.dirname(`/${outer.place}`), `/${inner.place}`) }
          : agent,
      );
    }
    outer.team = { ...outer.team, agents };
  }
  return members;
}
