// One item, from an empty folder to its verdict.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readText } from './checks';
import { wrongClaims } from './claims';
import type { Contender, Evidence, Item, Setting } from './item';
import type { Key, Result } from './results';
import { serveItem } from './services/server';

export interface Conditions extends Pick<Setting, 'model' | 'ollama' | 'native' | 'cli' | 'python'> {
  capSeconds: number;
}

export async function faultsOf(item: Item, evidence: Evidence, isTeam: boolean): Promise<string[]> {
  const faults = ['completed', 'stopped'].includes(evidence.status)
    ? []
    : [`The run ended as ${evidence.status}.`];
  for (const check of [...item.checks, ...((isTeam && item.teamChecks) || [])]) {
    const fault = await check(evidence);
    if (fault) faults.push(fault);
  }
  if (evidence.answers.some((answer) => /^Result of \S+( \(.*\))?:$/m.test(answer)))
    faults.push('The answer copies its prompt.');
  return faults;
}

export function fillWorkspace(workspace: string, files: Item['files'] = {}): void {
  mkdirSync(workspace, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), text);
  }
}

function transcriptOf(item: Item, evidence: Evidence, faults: string[], claims: string[]): string {
  const { workspace, answers, warnings, status, transcript } = evidence;
  const files = readdirSync(workspace, { recursive: true, encoding: 'utf8' }).flatMap((path) => {
    const text = readText(workspace, path);
    return text === undefined || text === item.files?.[path] ? [] : `\n## ${path} on disk\n${text}`;
  });
  return [
    `# ${item.id}: ${faults.length > 0 ? 'FAILED' : 'solved'} (${status})\n`,
    ...faults.map((fault) => `- Fault: ${fault}`),
    ...claims.map((claim) => `- Wrong claim: ${claim}`),
    ...warnings.map((code) => `- Warning: ${code}`),
    ...item.turns.map((turn, index) => `\n## Request\n${turn}\n\n## Answer\n${answers[index] ?? '(none)'}`),
    ...files,
    `\n# Steps\n${transcript}`,
  ].join('\n');
}

export async function attempt(
  item: Item,
  key: Key,
  contender: Contender,
  conditions: Conditions,
): Promise<{ result: Result; faults: string[]; transcript: string }> {
  const folder = mkdtempSync(join(tmpdir(), 'muster-eval-'));
  const workspace = join(folder, 'workspace');
  fillWorkspace(workspace, item.files);
  const { url: services, firstCall, close } = await serveItem(item);
  const cap = new AbortController();
  const timer = setTimeout(() => cap.abort(), conditions.capSeconds * 1000 * item.turns.length);
  try {
    const made = await contender(item, {
      ...conditions,
      folder,
      workspace,
      services,
      firstCall,
      signal: cap.signal,
    });
    const evidence = { ...made, answer: made.answers[item.turns.length - 1] ?? '', workspace };
    const faults = await faultsOf(item, evidence, key.as.startsWith('team'));
    const claims = wrongClaims(item, evidence);
    const result = {
      ...key,
      solved: faults.length === 0,
      status: made.status,
      warnings: made.warnings,
      wrong_claims: claims.length,
      model_calls: made.modelCalls,
      input_tokens: made.inputTokens,
      output_tokens: made.outputTokens,
      seconds: Number(made.seconds.toFixed(1)),
      cpu_seconds: made.cpuSeconds && Number(made.cpuSeconds.toFixed(1)),
      load: Number(loadavg()[0]?.toFixed(1)),
    };
    return { result, faults, transcript: transcriptOf(item, evidence, faults, claims) };
  } finally {
    clearTimeout(timer);
    close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
