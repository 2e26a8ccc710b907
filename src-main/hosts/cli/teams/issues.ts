import { fail } from '../../../domain/problem';
import type { TeamIssue } from '../../../protocol/team/team';
import { tell } from '../output';

/** Tells of each warning, and fails if anything blocks a run. */
export function reportIssues(file: string, issues: TeamIssue[]): void {
  const place = ({ line }: TeamIssue): string => (line === undefined ? file : `${file}:${line}`);
  const blocking: string[] = [];
  for (const issue of issues) {
    if (issue.severity === 'warning') tell(`${place(issue)}: warning: ${issue.message}`);
    else blocking.push(`${place(issue)}: ${issue.message}`);
  }
  if (blocking.length > 0) fail('team_invalid', blocking.join('\n'));
}
