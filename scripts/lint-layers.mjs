// An oxlint plugin that holds imports to the layers in docs/architecture.md.
import { isBuiltin } from 'node:module';
import { posix, relative, sep } from 'node:path';

/** @type {[RegExp, string][]} */
const ALIASES = [
  [/^@domain\//, 'src-main/domain/'],
  [/^@protocol\//, 'src-main/protocol/'],
  [/^@rpc\//, 'src-main/rpc/'],
  [/^muster\/skill$/, 'src-main/skills/api'],
];

/** The core: what every run needs. `meaning.ts` is left out, since it sorts all events, those of features too. */
const CORE = /^src-main\/(engine\/(runs|agents)|domain\/run)\/(?!meaning\.ts)/;

/** The keys, events and calls that belong to a feature. */
const FEATURE_WORDS =
  /^(acp|ACP_\w+|(READ|STOP)_COMMAND|UPDATE_PLAN|sessions|agents_md|memory\w*|may_copy|OWN_COPY|plan_set|Mode|mode_set|confined|background|command_(started|ended)|private_(text|read)|local_only|note_written|vote_closed|price_agreed|debt_recorded|payment_changed|mcp_client|started_by|is(Batch|Check)Chat|batch\w*)$/;

/** @type {Record<string, number>} */
const WINDOW_LAYERS = { ui: 0, bridge: 0, entities: 1, features: 2, app: 3 };

/**
 * @param {string[]} from The importing file's path, in parts.
 * @param {string[]} to The imported file's path, in parts.
 * @returns {string | undefined}
 */
function checkMain([, folder, part], [root, target, targetPart]) {
  if (root !== 'src-main') {
    // The skill host bundles the built-in skills.
    if (root === 'skills' && folder === 'skills') return undefined;
    if (root === 'resources' && folder === 'hosts') return undefined;
    if (root === 'package.json' && folder !== 'protocol' && folder !== 'domain') return undefined;
    return 'src-main imports nothing outside itself.';
  }
  if (folder === 'engine' && target === 'engine' && targetPart === 'features')
    return ['features', 'engine.ts', 'maintenance'].includes(part ?? '')
      ? undefined
      : 'The core imports no feature. Add a hook.';
  if (target === folder || target === 'protocol' || folder === 'hosts') return undefined;
  if (folder === 'protocol') return 'protocol imports no other folder.';
  if (folder === 'domain') return 'domain imports only protocol.';
  if (target === 'domain' || target === 'disk' || target === 'rpc') return undefined;
  if ((folder === 'skills' || folder === 'documents') && target === 'workspace') return undefined;
  if (folder === 'skills' && target === 'documents') return undefined;
  if (folder !== 'agent' && folder !== 'engine')
    return `${folder} imports only protocol, domain, rpc and disk.`;
  if (target === 'agent' || target === 'engine') return 'agent and engine meet only on the bus.';
  return target === 'hosts' ? 'Nothing imports a host.' : undefined;
}

/**
 * @param {string} file
 * @param {string} name
 * @returns {string | undefined}
 */
function checkPackage(file, name) {
  if (/^electron($|\/)/.test(name) && !file.startsWith('src-main/hosts/electron/')) {
    return 'Only hosts/electron imports Electron.';
  }
  if (isBuiltin(name) && /^(src-renderer|src-main\/(protocol|domain))\//.test(file)) {
    return 'This code runs in a browser, which has no Node built-ins.';
  }
  return undefined;
}

/**
 * Why `file`, given from the project's root, may not import `specifier`.
 * @param {string} file
 * @param {string} specifier
 * @returns {string | undefined}
 */
function checkImport(file, specifier) {
  const alias = ALIASES.find(([pattern]) => pattern.test(specifier));
  if (!alias && !specifier.startsWith('.')) return checkPackage(file, specifier);
  const target = alias ? specifier.replace(...alias) : posix.join(posix.dirname(file), specifier);
  const [from, to] = [file.split('/'), posix.normalize(target).split('/')];
  switch (from[0]) {
    case 'src-main':
      if (CORE.test(file) && to.includes('features')) return 'The core imports no feature. Add a hook.';
      return checkMain(from, to);
    case 'src-renderer': {
      if (alias && ['protocol', 'domain', 'rpc'].includes(to[1] ?? '')) return undefined;
      if (to[0] !== 'src-renderer' && to[0] !== 'resources')
        return 'The renderer takes only @protocol, @domain and @rpc from src-main.';
      if (
        (WINDOW_LAYERS[to[1] ?? ''] ?? 0) >= (WINDOW_LAYERS[from[1] ?? ''] ?? Infinity) &&
        from[1] !== to[1] &&
        to[0] === from[0]
      )
        return 'In the window, ui and bridge come first, then entities, features and app.';
      const crosses = from[1] === 'features' && to[1] === 'features' && from[2] !== to[2];
      return crosses ? 'Features do not import each other. Share through entities/ or ui/.' : undefined;
    }
    case 'skills':
      return specifier === 'muster/skill' || to[0] === 'skills' || to[1] === 'documents'
        ? undefined
        : 'A skill imports only muster/skill, documents and libraries.';
    default:
      return undefined;
  }
}

/** @typedef {{ source?: { value?: unknown } | null }} ImportNode */

const layers = {
  /** @param {{ cwd: string, filename: string, report(problem: { node: unknown, message: string }): void }} context */
  create(context) {
    const file = relative(context.cwd, context.filename).replaceAll(sep, '/');
    /** @param {ImportNode} node */
    const check = ({ source }) => {
      const message = typeof source?.value === 'string' && checkImport(file, source.value);
      if (message) context.report({ node: source, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    };
  },
};

const core = {
  /** @param {{ cwd: string, filename: string, report(problem: { node: unknown, message: string }): void }} context */
  create(context) {
    if (!CORE.test(relative(context.cwd, context.filename).replaceAll(sep, '/'))) return {};
    /** @param {{ name?: string, value?: unknown }} node */
    const check = (node) => {
      const word = String(node.name ?? node.value);
      if (FEATURE_WORDS.test(word))
        context.report({ node, message: `The core knows no feature, and "${word}" is of one. Add a hook.` });
    };
    return { Identifier: check, Literal: check };
  },
};

export default { meta: { name: 'muster' }, rules: { layers, core } };
