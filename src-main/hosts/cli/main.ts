#!/usr/bin/env node
import { CommanderError } from 'commander';
import { describeProblem, toProblem } from '../../domain/problem';
import { surviveFileSizeLimit } from '../file-limit';
import { EXIT, exitCodeOf, tell } from './output';
import { createProgram } from './program';
import { wipeKeysFromStartEnvironment } from './wipe-keys';

// A reader such as `head` may leave early. That must not end a run half-way.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = EXIT.failed;
  });
}

surviveFileSizeLimit();
wipeKeysFromStartEnvironment();
createProgram(import.meta.dirname)
  .parseAsync(process.argv, { from: 'node' })
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
      return;
    }
    const cause = toProblem(error);
    tell(describeProblem(cause));
    process.exitCode = exitCodeOf(cause);
  });
