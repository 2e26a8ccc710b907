import { isDeepStrictEqual } from 'node:util';
import { fail } from '../../domain/problem';
import { SecretNames } from '../../domain/secrets/names';
import { USER } from '../../protocol/hiacp';
import { MAX } from '../../protocol/limits';
import { type Agent, type Edge, type EdgeKind, TEAM_VERSION, type Team } from '../../protocol/team/team';
import type { Files } from '../tree';

/** Other frameworks' stock tools, and the built-in skill that does the same job. */
const STAND_INS: [RegExp, string][] = [
  [
    /^(serper(dev)?|serpapi\w*|(google|bing|brave|tavily|exa|duckduckgo|web|internet)search\w*|searchinternet)$/,
    'web_search',
  ],
  [/^((selenium|firecrawl|jina)?scrap(e|ing)(website)?|websitesearch|fetch(webpage|url))$/, 'fetch_url'],
  [/^(fileread|readfile|(pdf|txt|csv|docx|mdx|json)search)$/, 'read_document'],
  [/^(filewriter?|writefile)$/, 'write_file'],
  [/^(directoryread|listdirectory)$/, 'list_files'],
  [/^directorysearch$/, 'search_files'],
  [/^(codeinterpreter|(python)?codeexecution)$/, 'run_command'],
];

export const paragraphs = (...parts: (string | false | undefined)[]): string | undefined =>
  parts.filter(Boolean).join('\n\n') || undefined;

/** A team while it is being converted, and the list of what could not be carried over. */
export class Draft {
  readonly agents: Agent[] = [];
  readonly edges: Edge[] = [];
  readonly skills: Files = new Map();
  /** Its checks and their recordings, by their names. */
  readonly checks: Files = new Map();
  /** The teams that it uses as nodes, by their paths from its own folder. */
  readonly innerTeams = new Map<string, { team: Team; text: string }>();
  /** Their skills and checks, by the same. */
  readonly inner: Files = new Map();
  /** Where in the source those teams were found. */
  readonly innerPaths: string[] = [];
  /** Where in the source a file that is Muster's own was found. */
  path = '';
  /** The team's other keys. */
  readonly rest: Partial<Team> = {};
  /** The text of a file that is Muster's own, with its comments. */
  text?: string;
  lead = '';
  /** For the keys that a converter drops. */
  readonly secretNames = new SecretNames();
  private readonly remarks = new Map<string, Set<string>>();

  constructor(public name: string) {}

  /** What is said of several agents or tasks is said once, after their names. */
  note(text: string, about?: string): void {
    const subjects = this.remarks.get(text) ?? new Set();
    this.remarks.set(text, about === undefined ? subjects : subjects.add(about));
  }

  noteUnused(keys: string[], about?: string): void {
    for (const key of keys) this.note(`The setting "${key}" is left out.`, about);
  }

  notes(): string[] {
    return Array.from(this.remarks, ([text, about]) =>
      about.size ? `${[...about].join(', ')}: ${text}` : text,
    );
  }

  /** Adds an agent under the id that is wanted, or the nearest free one. */
  add(wanted: string, fields: Partial<Agent> = {}): Agent {
    if (this.agents.length >= MAX.agents) fail('too_large', `A team may have at most ${MAX.agents} agents.`);
    const stem = wanted.trim().slice(0, 90) || 'agent';
    const taken = new Set([USER, ...this.agents.map(({ id }) => id.toLowerCase())]);
    let id = stem;
    for (let count = 2; taken.has(id.toLowerCase()); count++) id = `${stem}_${count}`;
    const agent = Object.assign({ id }, structuredClone(fields), { id });
    this.agents.push(agent);
    return agent;
  }

  link(from: Agent, to: Agent, kind: EdgeKind): void {
    if (this.edges.length >= MAX.edges) fail('too_large', `A team may have at most ${MAX.edges} edges.`);
    const edge = { from: from.id, to: to.id, kind };
    const exists = this.edges.some(
      (one) => one.from === edge.from && one.to === edge.to && one.kind === kind,
    );
    if (from !== to && !exists) this.edges.push(edge);
  }

  /** The stage gets every earlier result of its pipeline, where there is more than that of the stage before. */
  showEarlierResults(stage: Agent): void {
    const pipeline = this.edges.filter(({ kind }) => kind === 'next');
    const edge = pipeline.find(({ from, to }) => to === stage.id && pipeline.some((one) => one.to === from));
    if (edge) edge.share_context = true;
  }

  give(agent: Agent, ...skills: string[]): void {
    agent.skills = [...new Set([...(agent.skills ?? []), ...skills])];
  }

  /** A tool's code is never taken. A built-in skill stands in for it, if one does its job. */
  giveTool(agent: Agent, tool: string): void {
    const word = tool.toLowerCase().replace(/^.*\.|[\s_-]|tool$/g, '');
    const skill = STAND_INS.find(([pattern]) => pattern.test(word))?.[1];
    if (!skill) return this.note(`The tool ${tool} is code, and is left out. Write it as a skill.`, agent.id);
    this.give(agent, skill);
    this.note(`The tool ${tool} is replaced by the skill ${skill}.`, agent.id);
  }

  letAskUser(agent: Agent): void {
    agent.abilities = ['ask_user'];
  }

  /** A model that every agent has becomes the team's. */
  shareModel(): void {
    const model = this.agents[0]?.model;
    if (!model || !this.agents.every((agent) => isDeepStrictEqual(agent.model, model))) return;
    this.rest.model = model;
    for (const agent of this.agents) delete agent.model;
  }

  team(): Team {
    const { name, lead, rest, agents, edges } = this;
    return { version: TEAM_VERSION, name, lead, ...rest, agents, edges };
  }
}

/** `market_research` and `MarketResearch` become "Market research". */
export function titleOf(word: string): string {
  const words = word.replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase() || 'Imported team';
}
