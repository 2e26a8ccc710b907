// Finds agents outside a team: by id and team among the user's teams and the team's partners, or by id alone where
// the agent is public.
import { basename, dirname, resolve } from 'node:path';
import { below, splitAddress, webAddress } from '../../../domain/addresses';
import { allNamed, nameKey } from '../../../domain/names';
import { describeProblem, fail, toProblem } from '../../../domain/problem';
import { nameOf, skillsOf } from '../../../domain/team/agents';
import type { TeamDocument } from '../../../protocol/api';
import type { A2aAddress, DirectoryEntry } from '../../../protocol/frames/outside';
import type { Problem } from '../../../protocol/problem';
import type { Agent } from '../../../protocol/team/team';
import type { Secrets } from '../../agents/secrets';
import type { TeamPlace } from '../../agents/team-place';
import { type Teams, realPath } from '../../teams/teams';
import { readCardAt } from './credentials';
import { profileOf } from './offers';

type Place = Pick<TeamPlace, 'team' | 'team_path'>;

/** `a2a` is set for a partner's agent. */
type Found = DirectoryEntry & { a2a?: A2aAddress };

const LISTED_NAMES = 20;

const stemOf = (path: string): string => basename(path).replace(/(\.team)?\.(ya?ml|json)$/i, '');
const namesOf = ({ team, path }: TeamDocument): string[] => [team.name, stemOf(path)];
const goesBy = (document: TeamDocument, name: string): boolean =>
  namesOf(document).some((own) => nameKey(own) === nameKey(name));
const listed = (names: string[]): string => names.slice(0, LISTED_NAMES).join(', ') || 'none';
const withId = (agents: Agent[], id: string): Agent | undefined =>
  agents.find((agent) => agent.id.toLowerCase() === id.toLowerCase());

export class Directory {
  constructor(
    private readonly teams: Teams,
    private readonly secrets: Secrets,
  ) {}

  /** Every agent of the user's trusted teams, but for the team at `place`. */
  async ownAgents(place?: Place): Promise<Found[]> {
    const documents = await this.documents();
    return documents
      .filter(({ path, trusted }) => trusted && path !== place?.team_path)
      .flatMap((document) => {
        const label = labelOf(document, documents, place);
        return document.team.agents.map((agent) => entryOf(document, label, agent));
      });
  }

  /** The public agents that each partner's card lists, and why a partner could not be asked. */
  async partnerAgents({ team }: Place): Promise<{ agents: Found[]; problems: Problem[] }> {
    const problems: Problem[] = [];
    const lists = Object.entries(team.partners ?? {}).map(async ([partner, address]) => {
      try {
        const { skills } = await readCardAt(this.secrets, address);
        return await Promise.all(
          skills.filter((skill) => skill.public).map(({ id }) => this.atPartner(partner, address, id)),
        );
      } catch (error) {
        problems.push({ ...toProblem(error), message: `${partner}: ${toProblem(error).message}` });
        return [];
      }
    });
    return { agents: (await Promise.all(lists)).flat(), problems };
  }

  async find(place: Place, address: string): Promise<Found> {
    const { id, team } = splitAddress(address);
    return team === undefined ? this.findPublic(place, id) : this.findIn(place, id, team);
  }

  private async findIn(place: Place, id: string, name: string): Promise<Found> {
    const partners = Object.entries(place.team.partners ?? {});
    const partner = allNamed(name, partners, ([own]) => [own])[0];
    if (partner) return this.atPartner(...partner, id);
    const documents = await this.documents();
    const file = realPath(resolve(dirname(place.team_path), name));
    const byPath = documents.filter(({ path }) => path === file);
    const named = byPath.length > 0 ? byPath : documents.filter((one) => goesBy(one, name));
    // A team from elsewhere must not get in the way of one with the same name that the user trusts.
    const [document, rival] = named.some(({ trusted }) => trusted)
      ? named.filter(({ trusted }) => trusted)
      : named;
    if (!document) {
      const names = [...documents.map((one) => one.team.name), ...partners.map(([own]) => own)];
      fail('unknown_agent', `There is no team "${name}". Choose from: ${listed(names)}.`, {
        hint: 'A team is known once it has been opened in the app, or named to `muster directory`.',
      });
    }
    if (!document.trusted)
      fail('team_untrusted', `The team "${name}" has not been trusted yet.`, {
        hint: 'Open it, and trust it.',
      });
    if (rival) {
      const choices = named.map((one) => `${id}@${labelOf(one, documents, place)}`);
      fail('ambiguous_agent', `Several teams are named "${name}". Use one of: ${listed(choices)}.`);
    }
    const { agents } = document.team;
    const agent =
      withId(agents, id) ??
      fail(
        'unknown_agent',
        `The team "${name}" has no agent with the id "${id}". Its ids: ${listed(agents.map((one) => one.id))}.`,
      );
    return entryOf(document, labelOf(document, documents, place), agent);
  }

  /** Partners are asked only if none of the user's own teams has it. */
  private async findPublic(place: Place, id: string): Promise<Found> {
    let matches = (await this.ownAgents(place)).filter(
      (one) => one.public && one.id.toLowerCase() === id.toLowerCase(),
    );
    const silent: string[] = [];
    if (matches.length === 0 && id) {
      const asked = Object.entries(place.team.partners ?? {}).map(([partner, address]) =>
        this.atPartner(partner, address, id).catch((error: unknown) => {
          if (toProblem(error).code !== 'unknown_agent')
            silent.push(`${partner}: ${describeProblem(toProblem(error))}`);
          return [];
        }),
      );
      matches = (await Promise.all(asked)).flat();
    }
    const [match, rival] = matches;
    if (rival)
      fail(
        'ambiguous_agent',
        `Several public agents have the id "${id}". Use one of: ${listed(matches.map((one) => one.address))}.`,
      );
    return match ?? fail('unknown_agent', [`No public agent has the id "${id}".`, ...silent].join(' '));
  }

  private async atPartner(partner: string, address: A2aAddress, id: string): Promise<Found> {
    const unknown = (): never => fail('unknown_agent', `${partner} has no public agent with the id "${id}".`);
    // In a URL, these would lead out of /agents.
    if (/^\.*$/.test(id)) unknown();
    const base = webAddress(address.url).href.replace(/\/\.well-known\/.*$/, '');
    const a2a = { ...address, url: below(base, `/agents/${encodeURIComponent(id)}/`) };
    const card = await readCardAt(this.secrets, a2a).catch((error: unknown) =>
      toProblem(error).code === 'not_found' ? unknown() : Promise.reject(error),
    );
    const { name, description, price, payment_address, paid_on, skills } = card;
    const capabilities = skills.map((skill) => ({ name: skill.id, description: skill.description }));
    const place = { address: `${id}@${partner}`, id, team: partner, public: true };
    return { ...place, name, description, price, payment_address, paid_on, capabilities, a2a };
  }

  private async documents(): Promise<TeamDocument[]> {
    const readable = (await this.teams.list()).filter(({ problem }) => !problem);
    return (await Promise.all(readable.map(({ path }) => this.teams.read(path).catch(() => [])))).flat();
  }
}

/** The shortest way to name a team that means no other. */
function labelOf(document: TeamDocument, documents: TeamDocument[], place?: Place): string {
  const isFree = (name: string): boolean =>
    !Object.keys(place?.team.partners ?? {}).some((partner) => nameKey(partner) === nameKey(name)) &&
    !documents.some((other) => other !== document && other.trusted && goesBy(other, name));
  return namesOf(document).find(isFree) ?? document.path;
}

function entryOf({ path, team: own }: TeamDocument, team: string, agent: Agent): Found {
  const { paid_on } = profileOf(own, agent);
  const { id, description = '', price, payment_address } = agent;
  const capabilities = [
    { name: id, description },
    ...skillsOf(agent).map((name) => ({ name, description: '' })),
  ];
  const place = { address: `${id}@${team}`, id, team, team_path: path, public: agent.public === true };
  return { ...place, name: nameOf(agent), description, price, payment_address, paid_on, capabilities };
}
