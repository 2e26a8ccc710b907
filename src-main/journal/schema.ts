import { upgradeStep } from '../domain/run/earlier-steps';

/**
 * The data folder's format: the schema version is the number of these that have been applied.
 * A released entry is never edited. A change, also to the shape of stored events, is a new entry.
 */
export const MIGRATIONS = [
  `
  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id TEXT NOT NULL UNIQUE,
    chat_id TEXT NOT NULL,
    team_path TEXT NOT NULL,
    team_name TEXT NOT NULL,
    receiver TEXT NOT NULL,
    status TEXT NOT NULL,
    -- The host that may append. It counts only while that host's claim is held.
    owner TEXT,
    started_at INTEGER NOT NULL,
    ended_at INTEGER,
    last_seq INTEGER NOT NULL,
    -- Rises across all runs with each change, so that other hosts find what is new.
    change INTEGER NOT NULL
  );
  CREATE INDEX runs_by_chat ON runs (chat_id);
  CREATE INDEX runs_by_team ON runs (team_path, chat_id);
  CREATE INDEX runs_by_change ON runs (change);
  CREATE INDEX runs_unfinished ON runs (status) WHERE ended_at IS NULL;

  CREATE TABLE events (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run, seq)
  );

  CREATE TABLE approvals (
    approval_id TEXT PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    at INTEGER NOT NULL
  );
  CREATE INDEX approvals_by_run ON approvals (run);

  -- Commands that one host passes to a run's owner.
  CREATE TABLE commands (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    input TEXT NOT NULL,
    result TEXT
  );

  CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE teams (path TEXT PRIMARY KEY, trusted INTEGER NOT NULL);
  CREATE TABLE grants (
    grant_id INTEGER PRIMARY KEY AUTOINCREMENT,
    team_path TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    skill TEXT NOT NULL,
    scope TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (team_path, agent_id, skill, scope)
  );
  `,
  `
  -- Tells other hosts of a deletion, and names the events that are still to be erased.
  CREATE TABLE deleted_runs (
    change INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    run_id TEXT NOT NULL,
    at INTEGER NOT NULL
  );
  `,
  `
  -- The events that pass between the user and the teams, numbered across all runs.
  CREATE TABLE feed (
    cursor INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    is_message INTEGER NOT NULL,
    UNIQUE (run, seq)
  );
  INSERT INTO feed (run, seq, is_message)
    SELECT id, 1, 1 FROM runs UNION SELECT id, last_seq, 1 FROM runs WHERE ended_at IS NOT NULL ORDER BY 1, 2;
  `,
  `
  CREATE TABLE access_keys (
    key_id TEXT PRIMARY KEY,
    team_path TEXT NOT NULL,
    name TEXT NOT NULL,
    public_key TEXT NOT NULL,
    created_at INTEGER NOT NULL
  );
  CREATE TABLE spent_tokens (token_id TEXT PRIMARY KEY, forget_at INTEGER NOT NULL);
  CREATE INDEX spent_tokens_by_age ON spent_tokens (forget_at);
  -- The teams that the app publishes at each start.
  CREATE TABLE publications (team_path TEXT PRIMARY KEY, listen TEXT NOT NULL);
  CREATE TABLE ledger (
    run_id TEXT NOT NULL,
    team_name TEXT NOT NULL,
    payee TEXT NOT NULL,
    reference TEXT NOT NULL,
    payment_address TEXT,
    amount REAL NOT NULL,
    currency TEXT NOT NULL,
    at INTEGER NOT NULL
  );
  `,
  `
  -- Messages and replies have parts.
  UPDATE events SET body = with_parts(body) WHERE instr(body, '"kind":"model"') OR instr(body, '"kind":"reply"');
  `,
  `
  DROP TABLE commands;
  CREATE TABLE memory (
    team_path TEXT NOT NULL,
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    source TEXT,
    created_at INTEGER NOT NULL,
    edited_at INTEGER,
    UNIQUE (team_path, id)
  );
  `,
  `
  -- Only chats that the user has named or pinned.
  CREATE TABLE chats (chat_id TEXT PRIMARY KEY, name TEXT, pinned INTEGER NOT NULL);
  -- A team's own workspace is named after the path that its file first had.
  CREATE TABLE renamed_teams (team_path TEXT PRIMARY KEY, first_path TEXT NOT NULL);
  -- The owner is the host that runs it. It counts only while that host's claim is held.
  CREATE TABLE scores (
    score_id INTEGER PRIMARY KEY AUTOINCREMENT,
    team_path TEXT NOT NULL,
    owner TEXT,
    body TEXT NOT NULL
  );
  CREATE INDEX scores_by_team ON scores (team_path);
  CREATE TABLE score_trials (
    score_id INTEGER NOT NULL REFERENCES scores ON DELETE CASCADE,
    -- Null once the run has been deleted.
    run_id TEXT,
    body TEXT NOT NULL
  );
  CREATE INDEX score_trials_by_score ON score_trials (score_id);
  CREATE TABLE searches (
    search_id INTEGER PRIMARY KEY AUTOINCREMENT,
    team_path TEXT NOT NULL UNIQUE,
    owner TEXT,
    body TEXT NOT NULL
  );
  CREATE TABLE search_steps (
    search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    key TEXT NOT NULL,
    run_id TEXT,
    body TEXT NOT NULL,
    UNIQUE (search_id, key)
  );
  `,
  `
  CREATE TABLE triggers (
    team_path TEXT NOT NULL,
    trigger_id TEXT NOT NULL,
    -- The version of it that the user switched on in the app.
    approved TEXT,
    -- The last "muster host" that ran it.
    host TEXT,
    -- A schedule's times up to this one have been dealt with.
    cursor INTEGER,
    -- When it last fired for a run that completed.
    since INTEGER,
    -- The workspace whose files are in trigger_files.
    root TEXT,
    failures INTEGER NOT NULL DEFAULT 0,
    paused TEXT,
    UNIQUE (team_path, trigger_id)
  );
  -- The files that are not new to a folder trigger.
  CREATE TABLE trigger_files (
    team_path TEXT NOT NULL,
    trigger_id TEXT NOT NULL,
    path TEXT NOT NULL,
    stamp TEXT NOT NULL,
    gone_at INTEGER,
    UNIQUE (team_path, trigger_id, path)
  );
  CREATE TABLE firings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id TEXT NOT NULL UNIQUE,
    team_path TEXT NOT NULL,
    trigger_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    path TEXT,
    at INTEGER NOT NULL,
    due_at INTEGER,
    -- Hashes of a webhook's idempotency key, and of its prompt.
    key TEXT,
    digest TEXT,
    -- Kept only until the run has it.
    prompt TEXT,
    state TEXT NOT NULL,
    -- The host that may start the run. It counts only while that host's claim is held.
    owner TEXT,
    error TEXT,
    UNIQUE (team_path, trigger_id, key)
  );
  CREATE INDEX firings_open ON firings (team_path, trigger_id) WHERE state IN ('waiting', 'started');
  `,
  `
  CREATE TABLE batches (
    batch_id TEXT PRIMARY KEY,
    team_path TEXT NOT NULL,
    -- The host that runs it. It counts only while that host's claim is held.
    owner TEXT,
    body TEXT NOT NULL
  );
  CREATE TABLE batch_rows (
    batch_id TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
    -- Follows from what the row asks of the team, so that it outlasts a change to other rows.
    key TEXT NOT NULL,
    -- Null once the source or the prompt no longer has this row.
    position INTEGER,
    state TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    -- From here to the input, what its run came to. It can be folded from that run again.
    cost REAL,
    acted INTEGER,
    team_version TEXT,
    result TEXT,
    input TEXT NOT NULL,
    UNIQUE (batch_id, key)
  );
  CREATE INDEX batch_rows_in_order ON batch_rows (batch_id, position);
  CREATE INDEX batch_rows_by_state ON batch_rows (batch_id, state, position, cost);
  `,
  `
  -- A row is written before its payment is signed or settled, and outlasts its run.
  CREATE TABLE payments (
    id TEXT PRIMARY KEY,
    run_id TEXT NOT NULL,
    -- The side, token, payer and nonce. A token honours each once, so no two tasks may share one.
    authorization TEXT NOT NULL UNIQUE,
    budget_id INTEGER,
    -- The chain may still change it.
    is_open INTEGER NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX payments_open ON payments (id) WHERE is_open;
  CREATE INDEX payments_by_budget ON payments (budget_id);
  CREATE TABLE budgets (
    budget_id INTEGER PRIMARY KEY AUTOINCREMENT,
    team_path TEXT NOT NULL,
    network TEXT NOT NULL,
    asset TEXT NOT NULL COLLATE NOCASE,
    payment_address TEXT NOT NULL COLLATE NOCASE,
    amount REAL NOT NULL,
    currency TEXT NOT NULL,
    UNIQUE (team_path, network, asset, payment_address)
  );
  -- A caller's task that has been answered with its price, and has no run yet.
  CREATE TABLE quotes (run_id TEXT PRIMARY KEY, chat_id TEXT NOT NULL, at INTEGER NOT NULL, body TEXT NOT NULL);
  `,
];

/** What the migrations call. A garbled event stays as it is, for a repair to find. */
export const MIGRATION_FUNCTIONS = {
  with_parts(body: string): string {
    try {
      return JSON.stringify(upgradeStep(JSON.parse(body)));
    } catch {
      return body;
    }
  },
};

export const NEXT_CHANGE = `(1 + max(
  coalesce((SELECT max(change) FROM runs), 0), coalesce((SELECT max(change) FROM deleted_runs), 0)))`;
