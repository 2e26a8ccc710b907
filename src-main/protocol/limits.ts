const MIB = 1024 * 1024;

/** Fixed limits, each well above real use. `docs/reference/limits.md` lists those that users meet. */
export const MAX = {
  teamFileBytes: 2 * MIB,
  /** What the YAML parser makes an object of: each word, sign and run of spaces. */
  yamlTokens: 500_000,
  teamVersions: 100,
  /** An import, or the skills of an export. */
  exchangeBytes: 64 * MIB,
  exchangeFiles: 20_000,
  agents: 500,
  edges: 5000,
  stickyNotes: 500,
  replicas: 16,
  /** The items of one `for_each` stage, and those of them that are under way at once. */
  items: 1000,
  itemsAtOnce: 16,
  /** The rows of a batch, and the size of its file. */
  batchRows: 100_000,
  batchBytes: 64 * MIB,
  promptChars: 200_000,
  /** One frame on the bus, and one command from a window. */
  frameBytes: 8 * MIB,
  /** The text of one model reply or skill result. */
  resultChars: 1_000_000,
  /** Any other answer of a model server, such as a list of embeddings. */
  modelAnswerChars: 64 * MIB,
  /** What one skill call has asked of its context and not yet been answered. */
  skillAsks: 10_000,
  /** Log lines that a process prints, and those that wait for the engine. The rest are left out. */
  logLinesPerSecond: 2000,
  logLineChars: 4000,
  logBacklogBytes: 1 * MIB,
  /** Notices that a view has not taken yet, and the subjects that are kept for it beyond those. */
  noticesUnderWay: 32,
  heldNotices: 2000,
  /** Nesting of JSON in a message. */
  jsonDepth: 64,
  /** What an agent on another machine may say of itself. */
  guestSkills: 500,
  descriptionChars: 10_000,
  /** What one key may send, and what may be kept for a session that does not confirm it. */
  packetsPerSecond: 5000,
  bytesPerSecond: 16 * MIB,
  backlogBytes: 64 * MIB,
  /** The calls of one such agent that wait for their results. */
  openCalls: 1000,
  skillFileBytes: 1 * MIB,
  attachmentBytes: 32 * MIB,
  /** Files with one message; one that travels inside a command; one whose text is quoted in the message. */
  uploads: 20,
  uploadBytes: 5 * MIB,
  quotedFileBytes: 8000,
  /** What is kept of a command's output while it runs, and sent on at one time. */
  outputChars: 16_000,
  backgroundCommands: 8,
  commandWaitSeconds: 300,
  callsPerReply: 32,
  /** Broken JSON from a model that is still mended. The time that this takes can grow with its square. */
  repairedChars: 32_000,
  /** Of a project's `AGENTS.md`, however large the model's context. */
  agentsMdChars: 64_000,
  noteChars: 20_000,
  notes: 200,
  noteWrites: 5000,
  /** A trace to import, and one piece of a trace on its way. */
  traceChars: 512 * MIB,
  tracePieceChars: MIB / 2,
  eventsPerPage: 2000,
  /** The texts in one page of the feed. Twice this is within what MCP clients take in one message. */
  feedPageBytes: 4 * MIB,
  /** One message from an MCP client, and the tool calls and runs that a server has going at once. */
  mcpMessageBytes: 4 * MIB,
  mcpCalls: 200,
  mcpRuns: 100,
  /** The earlier turns of a chat that an agent is given. */
  historyTurns: 200,
  /** Its own earlier tasks that a teammate is given. */
  historyTasks: 20,
  /** The files of other agents that an agent is told of. */
  writtenPaths: 2000,
  /** The files of which a task knows what its agent saw before. */
  seenFiles: 500,
  /** What a fork's preview lists, and a comparison shows. Both count the rest. */
  listedEffects: 200,
  comparedRows: 1000,
  comparedChars: 2000,
} as const;

/** How long a request without a time-out of its own may go with no step or request under way. */
export const DEFAULT_TIMEOUT_SECONDS = 600;
/** On a CPU, a model can take many minutes over a long prompt, or over a tool call that is not streamed. */
export const DEFAULT_SILENT_SECONDS = 900;
