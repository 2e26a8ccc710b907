import { z } from 'zod';
import type { Problem } from '../problem';
import { type Described, Sentence, type Sketch, type TeamChange } from '../team/describe';
import { EXPORT_FORMATS, type ImportPreview, ImportSource, type TeamVersion } from '../team/exchange';
import { Team, type TeamIssue } from '../team/team';
import { command, modelName, path, team_path, ticket } from './command';

export interface TeamSummary {
  path: string;
  name: string;
  agent_count: number;
  /** When its file was last written. */
  changed_at: number;
  /** The names of the teams that would lose a node if this one were removed. */
  needed_by?: string[];
  /** Why the file cannot be opened. */
  problem?: Problem;
}

export interface MissingWorkspace {
  /** A run makes it. Otherwise none starts, until the path is corrected or the user has the folder made. */
  is_made: boolean;
  /** A folder that exists, and has nearly that path. */
  meant?: string;
}

export interface TeamDocument {
  path: string;
  team: Team;
  /** Names the file's content. A save must give the revision that it was made from. */
  revision: string;
  text: string;
  issues: TeamIssue[];
  /** A team from elsewhere can be read and edited, but starts nothing until the user trusts it. */
  trusted: boolean;
  /** The absolute path of the folder that its file skills may touch. */
  workspace: string;
  /** Muster named its file, and so may rename it. */
  is_own_file: boolean;
  /** Set while the folder that the team names does not exist. */
  missing_workspace?: MissingWorkspace;
}

/** Team files: making, editing, importing and exporting them. */
export const TEAM_COMMANDS = {
  'team.list': command({})<TeamSummary[]>(),
  /** Makes a team in the data folder, empty unless `team` is given. */
  'team.create': command({ name: z.string().trim().min(1).max(200), team: Team.optional() })<TeamDocument>(),
  /** Reads a team file where it lies, and lists it from then on. `trust` records the user's trust in it. */
  'team.open': command({ path, trust: z.boolean().optional() })<TeamDocument>(),
  /** Stores `team` as a new one, with the skills, checks and trust of the team at `path`. */
  'team.copy': command({ path, team: Team })<TeamDocument>(),
  /** Copies the text of a team file into the data folder, untrusted: a browser cannot give a file's path. */
  'team.import': command({ file_name: path, text: z.string() })<TeamDocument>(),
  /** Fails with `conflict` if the file changed since `revision`, and never writes over a broken file. */
  'team.save': command({ path, team: Team, revision: z.string() })<TeamDocument>(),
  /** Names the file of a team in the data folder after the team. Its chats, checks, memory and trust go with it. */
  'team.rename_file': command({ path })<TeamDocument>(),
  /** Takes a team off the list, and interrupts its runs here. A file in the data folder moves to its `trash` folder; any other stays. */
  'team.remove': command({ path })(),
  /** Makes the team's missing workspace, if that is still the `workspace` that the user was shown. */
  'team.make_workspace': command({ path, workspace: path })(),
  /** Keeps this team's agents running, in step with its file, and lets other teams' idle agents stop. */
  'team.activate': command({ path })(),

  /** The teams in files from CrewAI, AutoGen Studio, Hermes or Muster. Nothing is stored, and nothing is run. */
  'exchange.preview': command({ source: ImportSource })<ImportPreview[]>(),
  /** Stores one of those in the data folder, untrusted. */
  'exchange.import': command({ source: ImportSource, index: z.int().nonnegative() })<TeamDocument>(),
  /** `files` lists what an archive holds, and `notes` what the export lacks. */
  'exchange.export': command({ path, format: z.enum(EXPORT_FORMATS) })<{
    file_name: string;
    base64: string;
    files: string[];
    notes: string[];
  }>(),
  'exchange.schema': command({})<string>(),

  /** A team file's text, even if it is broken. */
  'source.read': command({ path })<{ text: string; revision: string }>(),
  /** Refuses text that is no team, as `file:line: cause`. Without `revision`, it replaces whatever is there. */
  'source.save': command({ path, text: z.string(), revision: z.string().optional() })<TeamDocument>(),
  /** Asks for a `team` notice whenever the file changes. */
  'source.watch': command({ path })(),
  /** Newest first. */
  'version.list': command({ path })<TeamVersion[]>(),
  'version.read': command({ path, id: z.string() })<string>(),
  /** Without `id`, the newest that can be opened. What it replaces becomes a version too. */
  'version.restore': command({ path, id: z.string().optional() })<TeamDocument>(),

  /** The team that answers from `folder` with no model, by default from Muster's docs. It is made at first use. */
  'starter.open': command({ folder: z.string().trim().min(1, 'Name a folder.').optional() })<TeamDocument>(),

  /** Asks the app's default model, or `model` of its server. Nothing is saved: `teamFromSketch` makes the team. */
  'describe.team': command({ sentence: Sentence, model: modelName.optional(), ticket })<Described<Sketch>>(),
  /** Asks the team's model, or the app's if the team is not trusted. `applyChange` makes the change. */
  'describe.change': command({ team_path, sentence: Sentence, model: modelName.optional(), ticket })<
    Described<TeamChange>
  >(),

  /** The team that a node stands for. `team` is relative to `team_path`, or whole. `problem` is why it cannot run there. */
  'subteam.read': command({ team_path, team: path })<{
    reference: string;
    document: TeamDocument;
    problem?: Problem;
  }>(),
};
