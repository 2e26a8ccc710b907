import type { ReactElement } from 'react';
import { z } from 'zod';
import { Json } from '../text/markdown';
import { Verbatim } from '../text/verbatim';

/** What a skill that ran a command gives back. */
export const CommandResult = z.object({
  exit_code: z.number().nullable(),
  output: z.string(),
  passed: z.boolean().optional(),
  timed_out: z.boolean().optional(),
});

export function SkillResult({ result }: { result: unknown }): ReactElement {
  const command = CommandResult.safeParse(result).data;
  if (command) {
    const end = command.timed_out ? 'Timed out' : `Exit code ${command.exit_code ?? 'unknown'}`;
    return (
      <>
        {command.output.trim() && <Verbatim label="Output" text={command.output} />}
        <p className="field-note">{end}</p>
      </>
    );
  }
  return typeof result === 'string' ? (
    <Verbatim label="Result" text={result} />
  ) : (
    <Json value={result ?? null} />
  );
}
