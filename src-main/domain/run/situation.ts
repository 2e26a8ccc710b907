// The line of a prompt that says when and where an agent works. It differs between any two machines and days.

export function situationLine(date: string, workspace: string): string {
  return `Today is ${date}. File paths are relative to the workspace, ${workspace}`;
}

/** For comparing prompts. */
export function withoutSituation(prompt: string): string {
  return prompt.replace(/\n+Today is [\d-]+\. File paths are relative to the workspace, .*/, '');
}
