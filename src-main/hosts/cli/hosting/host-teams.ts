// `muster host`: runs teams' triggers and serves the HTTP API until it is ended, and tells what their runs do.
import { describeStart } from '../../../domain/features/triggers/kinds';
import { describeProblem, toProblem } from '../../../domain/problem';
import type { Api, TeamDocument } from '../../../protocol/api';
import { HTTP_PORT } from '../../../protocol/commands/unattended/http-api';
import type { RunSummary } from '../../../protocol/events/events';
import type { Listener } from '../../../rpc/http-listener';
import { type HttpOptions, startHttpHost } from '../../http/server';
import { followUnattendedRuns } from '../../unattended-runs';
import { endSignalled } from '../host';
import { oneLine, print, tell, warnOfPlainHttp } from '../output';
import { openToRun, tellOfHostedModels } from '../runs/open';
import { warningLines } from '../runs/progress';
import { answerCommand, describeWait } from '../runs/waits';
import { signIn } from './sign-in';
import { localTime, withNextTime } from './words';

export interface HostOptions extends HttpOptions {
  newKey?: boolean;
  signIn?: string[];
}

const log = (text: string): void => tell(`${localTime(Date.now())}  ${text}`);

/** `files` has each team's file as the user named it, by its real path. */
function logRuns(api: Api, files: Map<string, string>): () => Promise<void> {
  const unsubscribe = api.subscribe((notice) => {
    if (notice.type !== 'trigger_fault') return;
    const { title, problem, team_path, trigger_id } = notice;
    const mend = `\nTo go on: muster triggers ${files.get(team_path)} --resume ${trigger_id}`;
    log(`${title}: ${describeProblem(problem)}${problem.code === 'trigger_paused' ? mend : ''}`);
  });
  const matters = ({ started_by, team_path }: RunSummary): boolean =>
    started_by !== undefined && files.has(team_path);
  const stop = followUnattendedRuns(api, matters, {
    began: ({ run_id, team_name, prompt, started_by }) =>
      log(`${run_id}  ${team_name}, ${describeStart(started_by!)}: ${oneLine(prompt)}`),
    waits({ run_id }, state, wait) {
      const command = answerCommand(run_id, wait);
      log(`${run_id}  ${describeWait(wait, state)}\nTo answer, in another terminal: ${command}`);
    },
    ended({ run_id, status, answer, error }, state) {
      const outcome = error ? oneLine(describeProblem(error), 400) : oneLine(answer ?? '');
      log([`${run_id}  ${status}: ${outcome}`, ...warningLines(state)].join('\n'));
    },
    failed: (problem) => log(describeProblem(problem)),
  });
  return () => (unsubscribe(), stop());
}

/** A host that only runs schedules must not fail for a port that nobody has asked for. */
function listen(api: Api, options: HostOptions): Promise<Listener> {
  return startHttpHost(api, { ...options, port: options.port ?? HTTP_PORT.host }).catch((error: unknown) => {
    if (options.port !== undefined || toProblem(error).code !== 'port_in_use') throw error;
    tell(
      `Warning: port ${HTTP_PORT.host} is in use, so this host takes a free one. To choose one, give --port.`,
    );
    return startHttpHost(api, { ...options, port: 0 });
  });
}

async function tellOfKey(api: Api, renew = false): Promise<void> {
  const source = await api.call('http.key', {});
  if (source === 'environment')
    return tell(`The key is in MUSTER_API_KEY${renew ? ', so no new one was made' : ''}.`);
  if (source === 'stored' && !renew)
    return tell('The key is the one that was shown before. --new-key replaces it.');
  tell(`The key, which is shown only this once: ${await api.call('http.make_key', {})}`);
}

async function tellOfTeam(api: Api, { path, team }: TeamDocument, url: string): Promise<void> {
  tell(`${team.name} is the model "${team.name}" at ${url}/v1`);
  for (const status of (await api.call('trigger.list', { team_path: path })).triggers) {
    const { webhook } = status.trigger;
    tell(`  ${withNextTime(status)}${webhook === undefined ? '' : `: POST ${url}/hooks/${webhook.trim()}`}`);
  }
}

export async function hostTeams(api: Api, given: string[], options: HostOptions): Promise<void> {
  const documents = new Map<string, TeamDocument>();
  const files = new Map<string, string>();
  for (const file of given) {
    const document = await openToRun(api, file);
    documents.set(document.path, document);
    files.set(document.path, file);
    await tellOfHostedModels(api, document.path);
  }
  await signIn(api, [...documents.values()], options.signIn);
  // First, so that no trigger fires in a host that then fails to start.
  const listener = await listen(api, options);
  const stopLogging = logRuns(api, files);
  try {
    const ended = endSignalled();
    const { allow, mode } = options;
    await api.call('trigger.host', { team_paths: [...documents.keys()], allow, mode });
    for (const document of documents.values()) await tellOfTeam(api, document, listener.url);
    await tellOfKey(api, options.newKey);
    warnOfPlainHttp(options, listener.url);
    tell('Ctrl-C ends the host. A trigger’s run that is under way then goes on at the next start.');
    print(listener.url);
    await ended;
  } finally {
    await listener.close();
    await stopLogging();
  }
}
