/** The folder for this process's files. It need not exist yet, and is removed when the process ends. */
export const SCRATCH = process.argv[2]!;
