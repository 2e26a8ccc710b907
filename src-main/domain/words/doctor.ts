import { type Finding, LINKS } from '../../protocol/views/doctor';
import { counted } from './figures';

export function verdictOn(findings: Finding[]): string {
  const [failed, warned] = (['failed', 'warning'] as const).map(
    (wanted) => findings.filter(({ status }) => status === wanted).length,
  );
  const warnings = counted(warned ?? 0, 'warning');
  if (failed) return `${counted(failed, 'check')} failed${warned ? `, with ${warnings}` : ''}.`;
  return warned ? `Muster works, with ${warnings}.` : 'Everything works.';
}

/** The findings as plain text, for a terminal or a bug report. */
export function describeFindings(findings: Finding[]): string {
  const width = Math.max(...Object.values(LINKS).map((label) => label.length)) + 2;
  const lines = findings.flatMap(({ link, status, detail, problem }) => {
    const head = (status === 'failed' ? 'FAILED' : status).padEnd(9) + LINKS[link].padEnd(width);
    const [first, ...rest] = [detail, problem?.hint, problem?.command && `Run: ${problem.command}`]
      .filter(Boolean)
      .join('\n')
      .split('\n');
    return [head + first, ...rest.map((line) => ' '.repeat(head.length) + line)];
  });
  return lines.join('\n');
}
