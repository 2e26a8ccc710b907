import type { TeamDocument } from '../../../protocol/api';
import type { Finding, Part } from '../../../protocol/views/doctor';
import type { Context, Handlers, Prefixed } from '../../feature';

/** Each part is loaded when it is asked for, since few starts of the engine need any. */
const EXAMINERS: Record<Part, (context: Context, team?: TeamDocument) => Promise<Finding[]>> = {
  data: async (context) => (await import('./data')).examineData(context),
  agents: async (context) => (await import('./agents')).examineAgents(context),
  models: async (context, file) => (await import('./models')).examineModels(context, file?.team),
  skills: async (context, file) => (await import('./skills')).examineSkills(context, file),
};

export const doctorCommands: Handlers<Prefixed<'doctor'>> = {
  async 'doctor.check'(context, { part, team_path, trust }) {
    const document = team_path === undefined ? undefined : await context.teams.read(team_path);
    // A check calls the servers that a team names, and runs its skills' code.
    if (document && !trust) context.teams.requireTrust(document.path);
    return context.secrets.hide(await EXAMINERS[part](context, document));
  },
};
