import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { problem, resultOf } from '../../../domain/problem';
import { skillsOf } from '../../../domain/team/agents';
import { counted } from '../../../domain/words/figures';
import type { TeamDocument } from '../../../protocol/api';
import type { Finding } from '../../../protocol/views/doctor';
import { findProgram, programMissing } from '../../../skills/find-program';
import { probeSandbox } from '../../../skills/sandbox/shell';
import { placeOf } from '../../agents/team-place';
import { programFor } from '../coding-agents/brief';
import { faulty, skipped, sound, warned } from './finding';
import type { Parts } from './parts';
import type { Problem } from '../../../protocol/problem';
import { attempt } from '../../../domain/attempt';

const APPARMOR_RESTRICTION = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const BWRAP_PROFILE = 'bwrap-userns-restrict';

/** Its description says which Python loaded it. */
const PYTHON_SKILL = `import platform
from hermes_agent.skills import Skill

class Probe(Skill):
    name = "probe"
    description = platform.python_version()

    async def execute(self):
        return None
`;

async function examinePython({ home, skillFolders }: Parts): Promise<Finding> {
  const folder = await mkdtemp(join(tmpdir(), 'muster-doctor-'));
  try {
    await writeFile(join(folder, 'probe.py'), PYTHON_SKILL);
    const places = { folders: [folder], workspace: folder, read_only: [], data_folder: home };
    const { skills, faults } = await skillFolders.list(
      { ...places, mcp_servers: {}, settings: {}, call_seconds: 1 },
      ['probe'],
    );
    const cause = faults[0]?.problem;
    if (!cause) return sound('python', `Python ${skills[0]?.description} loads a skill.`);
    const mend = cause.hint ?? 'Install Python 3.9 or newer, or set MUSTER_PYTHON to its path.';
    return warned('python', { ...cause, hint: `Only Python skills need it. ${mend}` });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

function sandboxMend(): Pick<Problem, 'hint' | 'command'> {
  if (process.platform !== 'linux')
    return { hint: 'This system has none that Muster can use. Read each command before you allow it.' };
  if (!existsSync('/usr/bin/bwrap'))
    return { hint: 'Install bubblewrap.', command: 'sudo apt install bubblewrap' };
  if (attempt(() => readFileSync(APPARMOR_RESTRICTION, 'utf8').trim()) !== '1')
    return { hint: 'The system forbids bubblewrap to make user namespaces.' };
  return {
    hint: "AppArmor forbids bubblewrap to make user namespaces. Use Muster's deb, or load Ubuntu's profile for bubblewrap.",
    command: `sudo apt install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/${BWRAP_PROFILE} /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/${BWRAP_PROFILE}`,
  };
}

async function examineSandbox(): Promise<Finding> {
  const sandbox = await probeSandbox();
  if (sandbox) return sound('sandbox', `Commands run in ${sandbox}.`);
  return warned('sandbox', problem('not_permitted', 'Commands would run without a sandbox.', sandboxMend()));
}

function examineFile({ path, issues, team }: TeamDocument): Finding[] {
  if (issues.length === 0) return [sound('team', `${team.name} is valid.`)];
  return issues.map(({ message, line = 1, severity }) => {
    const cause = problem('team_invalid', message, { hint: `See line ${line} of ${path}.` });
    return severity === 'warning' ? warned('team', cause) : faulty('team', cause);
  });
}

/** Loads each skill that an agent lists, and starts each MCP server, used or not. */
async function examineTeam(parts: Parts, document: TeamDocument): Promise<Finding[]> {
  const { team, path } = document;
  const servers = Object.keys(team.mcp_servers ?? {});
  const wanted = [...new Set([...team.agents.flatMap(skillsOf), ...servers])];
  const { skills, faults } = await parts.api.call('skill.list', {
    team_path: path,
    wanted,
    trust: true,
  });
  const causes = new Map(faults.map((fault) => [fault.name, fault.problem]));
  for (const agent of team.agents) {
    const { unavailable } = parts.agentSetup.skillsFor(placeOf(document), agent);
    for (const [name, cause] of Object.entries(unavailable))
      if (wanted.includes(name)) causes.set(name, cause);
  }

  const broken = [...causes]
    .filter(([name]) => !servers.includes(name))
    .map(([, cause]) => faulty('skills', { hint: 'Mend the skill, or take it from its agent.', ...cause }));
  const loaded = skills.filter(({ name, source }) => source !== 'mcp' && !causes.has(name));
  const own = loaded.length ? [sound('skills', `Loaded: ${loaded.map(({ name }) => name).join(', ')}.`)] : [];
  const remote = servers.map((name): Finding => {
    const cause = causes.get(name);
    if (cause) return faulty('mcp', { hint: `Check "${name}" under mcp_servers in the team.`, ...cause });
    const tools = skills.filter(({ server }) => server === name);
    return sound('mcp', `${name} answers, with ${counted(tools.length, 'tool')}.`);
  });
  const findings = [...own, ...broken, ...remote];
  return findings.length > 0 ? findings : [skipped('skills', 'This team has no skills.')];
}

/** A program is only looked for: starting it could spend the user's money. */
function examinePrograms({ secrets }: Parts, document: TeamDocument): Promise<Finding[]> {
  const findings = document.team.agents.map(async ({ id, acp }): Promise<Finding[]> => {
    if (!acp) return [];
    const program = await resultOf(() => programFor(secrets, placeOf(document), id, acp));
    if (!program.ok) return [faulty('coding_agent', program.problem)];
    const file = await findProgram(program.value);
    return [
      file ? sound('coding_agent', `${id} runs ${file}.`) : faulty('coding_agent', programMissing(acp)),
    ];
  });
  return Promise.all(findings).then((all) => all.flat());
}

export async function examineSkills(parts: Parts, document?: TeamDocument): Promise<Finding[]> {
  const machine = await Promise.all([examinePython(parts), examineSandbox()]);
  if (!document?.team.agents.length) return [...machine, skipped('skills', 'There is no team to test.')];
  return [
    ...machine,
    ...examineFile(document),
    ...(await examineTeam(parts, document)),
    ...(await examinePrograms(parts, document)),
  ];
}
