import { join } from 'node:path';
import { expect } from 'vitest';
import { TRACE_VERSION } from '../../src-main/protocol/views/trace-format';
import { zip } from '../../src-main/team-files/export/archive';
import { importTeams } from '../../src-main/team-files/import';
import { parseTeam } from '../../src-main/team-files/parse';
import { formatTeam } from '../../src-main/team-files/save/format';
import { type Files, folderTree, readFiles } from '../../src-main/team-files/tree';
import { WRITERS } from '../../src-main/trace/export';
import { addEvent } from '../../src-main/trace/fold';
import { TraceReader } from '../../src-main/trace/import';
import { Outline } from '../../src-main/trace/outline';
import { ROOT } from '../kit/paths';
import { longRun } from '../kit/samples/long-run';
import { asSamples, fuzz } from './fuzz';

async function filesIn(folder: string, wanted = /./): Promise<Files> {
  const tree = await folderTree(join(ROOT, folder));
  return readFiles(
    tree,
    tree.paths.filter((path) => wanted.test(path)),
  );
}

const upload = (files: Iterable<[string, Buffer]>) =>
  importTeams({ files: Array.from(files, ([path, bytes]) => ({ path, base64: bytes.toString('base64') })) });

async function teamFiles() {
  const files = [
    ...(await filesIn('examples', /\.team\.yaml$/)),
    ...(await filesIn('src-main/team-files', /\.yaml$/)),
  ];
  const texts = files.map(([, bytes]) => bytes.toString());
  return asSamples([...texts, ...texts.slice(-3).map((text) => parseTeam(text, 'team').team)]);
}

fuzz('team files', 200, teamFiles, (text) => {
  const { team } = parseTeam(text, 'team.yaml');
  expect(parseTeam(formatTeam(team, 'json'), 'again.json').team.agents).toHaveLength(team.agents.length);
});

/** One file of a project is damaged, and the others stay whole. */
function fuzzImport(name: string, cases: number, project: () => Promise<Files>): void {
  const samples = async () => {
    const files = await project();
    return Array.from(files, ([path, bytes]) => ({ files, path, text: bytes.toString() }));
  };
  fuzz(name, cases, samples, (text, { files, path }) => upload(new Map(files).set(path, Buffer.from(text))));
}

fuzzImport('CrewAI projects', 60, () => filesIn('examples/import/crewai'));
fuzzImport('CrewAI JSON', 60, () => filesIn('examples/import/crewai-jsonc'));
fuzzImport('AutoGen Studio teams', 60, () => filesIn('examples/import', /^help-desk/));
fuzzImport('Hermes folders', 60, () => filesIn('examples/import/hermes'));

const BUNDLE: Files = new Map(
  Object.entries({
    'outer.team.yaml': `version: 1
name: Outer
lead: a
agents:
  - { id: a, skills: [count, notes], model: { api_key: '\${env:KEY}' } }
  - { id: b, team: teams/inner.team.yaml }
edges:
  - { from: a, to: b }
`,
    'teams/inner.team.yaml': 'version: 1\nname: Inner\nlead: c\nagents:\n  - id: c\n',
    'outer.checks/greets.yaml': 'version: 1\nprompt: Hello\nexpect:\n  max_messages: 3\n',
    'skills/count.py': 'from helper import size\n\nclass Count(Skill):\n    name = "count"\n',
    'skills/notes/SKILL.md': '---\nname: notes\ndescription: Notes.\n---\nWrite notes.\n',
  }).map(([path, text]) => [path, Buffer.from(text)]),
);

fuzzImport('the files of a bundle', 60, async () => BUNDLE);

fuzz(
  'the bytes of a bundle',
  100,
  async () => asSamples([(await zip(BUNDLE)).toString('latin1')]),
  (text) => upload([['team.zip', Buffer.from(text, 'latin1')]]),
);

function traces() {
  const [first, ...rest] = longRun('run', 'team.yaml', 3, (seq) => seq);
  const stamped = { ...first, trace: { version: TRACE_VERSION, run_id: 'run', events: rest.length + 1 } };
  return asSamples([[stamped, ...rest].map((event) => JSON.stringify(event)).join('\n')]);
}

fuzz('traces', 100, traces, (text) => {
  const reader = new TraceReader();
  for (let at = 0; at < text.length; at += 5000) reader.add(text.slice(at, at + 5000));
  const { run_id, start, rest } = reader.end();
  expect(rest.at(-1)?.type).toBe('run_finished');
  // What was let in must also be fit to show and to export.
  const events = [start, ...rest];
  const outline = new Outline();
  for (const event of events) addEvent(outline, event);
  const run = { run_id, status: 'completed', started_at: 1, ended_at: 2, last_seq: events.length } as const;
  for (const write of Object.values(WRITERS))
    Array.from(write({ run, version: '1', content: true, events: () => events }));
});
