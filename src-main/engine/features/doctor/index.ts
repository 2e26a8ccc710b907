import type { TeamDocument } from '../../../protocol/api';
import type { Finding, Part } from '../../../protocol/views/doctor';
import { type Handlers, type Prefixed, withParts } from '../../feature';
import type { Parts } from './parts';

/** Each part is loaded when it is asked for, since few starts of the engine need any. */
const EXAMINERS: Record<Part, (parts: Parts, team?: TeamDocument) => Promise<Finding[]>> = {
  data: async (parts) => (await import('./data')).examineData(parts),
  agents: async (parts) => (await import('./agents')).examineAgents(parts),
  models: async (parts, file) => (await import('./models')).examineModels(parts, file?.team),
  skills: async (parts, file) => (await import('./skills')).examineSkills(parts, file),
};

const COMMANDS: Handlers<Prefixed<'doctor'>, Parts> = {
  async 'doctor.check'(parts, { part, team_path, trust }) {
    const document = team_path === undefined ? undefined : await parts.teams.read(team_path);
    // A check calls the servers that a team names, and runs its skills' code.
    if (document && !trust) parts.teams.requireTrust(document.path);
    return parts.secrets.hide(await EXAMINERS[part](parts, document));
  },
};

/** Tests each link in the chain from the data folder to a model. */
export const doctor = (parts: Parts) => ({ commands: withParts(parts, COMMANDS) });
