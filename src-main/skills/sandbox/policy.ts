import { homedir } from 'node:os';
import { join } from 'node:path';

/** What a sandbox must enforce. All paths are real. */
export interface Policy {
  /** The one folder that can be written. */
  root: string;
  /** Set where `root` is a copy: the real folder, of which nothing may be seen. */
  original?: string;
  /** Paths that stay read-only, even inside `root`. They exist. */
  readOnly: string[];
  /** Folders that can be written although they lie in one of those. They exist. */
  caches?: string[];
  /** Paths that cannot be read, apart from `root` if it lies inside one. */
  hidden: string[];
  /** Folders that can be read although they lie in a hidden one. They need not exist. */
  shown?: string[];
  network: boolean;
  /** Without `network`, on Linux: the process whose loopback it shares. */
  sharesLoopbackOf?: number;
  env: Record<string, string>;
}

/** A program that runs the arguments that follow `args` in a sandbox. */
export interface Wrapper {
  program: string;
  args: string[];
  env: Record<string, string>;
}

/** Where common tools keep the user's keys, or what was typed with one in it. */
export function credentialPaths(): string[] {
  return [
    '.ssh',
    '.gnupg',
    '.aws',
    '.azure',
    '.kube',
    '.docker',
    '.netrc',
    '.npmrc',
    '.pypirc',
    '.git-credentials',
    '.config/gh',
    '.config/gcloud',
    '.local/share/keyrings',
    'Library/Keychains',
    '.password-store',
    '.cargo/credentials',
    '.cargo/credentials.toml',
    '.gem/credentials',
    '.terraform.d/credentials.tfrc.json',
    '.cache/huggingface/token',
    '.config/glab-cli',
    '.claude/.credentials.json',
    '.claude.json',
    '.codex/auth.json',
    '.gemini/oauth_creds.json',
    '.gemini/.env',
    '.local/share/opencode/auth.json',
    '.bash_history',
    '.zsh_history',
    '.local/share/fish/fish_history',
  ].map((name) => join(homedir(), name));
}
