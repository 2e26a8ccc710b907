// The build's own plugins. Each shortens the start of a process.
import { type InlineConfig, type Plugin, build } from 'vite';

/**
 * Lets a bundle leave out the schemas that it does not use. zod builds a schema at import, which a bundler must take
 * for a side effect, so each constant at the top of a protocol file is marked as having none.
 */
export function droppableSchemas(): Plugin {
  return {
    name: 'droppable-schemas',
    apply: 'build',
    enforce: 'post',
    transform: {
      filter: { id: /src-main[\\/]protocol[\\/]/, code: 'zod' },
      handler(code) {
        const values = this.parse(code)
          .body.map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
          .flatMap((node) => (node?.type === 'VariableDeclaration' ? node.declarations : []))
          .flatMap(({ init }) => (init && /^(Call|Object|Member)Expression$/.test(init.type) ? init : []));
        const marked = values.reduceRight(
          (text, { start, end }) =>
            `${text.slice(0, start)}/* @__PURE__ */ (() => (${text.slice(start, end)}))()${text.slice(end)}`,
          code,
        );
        return { code: marked, map: null };
      },
    },
  };
}

/** An `import` of node:http reads all its exports, and one of those loads Node's whole fetch. A `require` does not. */
export function requiredHttp(): Plugin {
  const stub = '\0required-http.cjs';
  const imported = /(?<=\bfrom )(['"])(node:)?http\1/g;
  return {
    name: 'required-http',
    enforce: 'pre',
    // A built-in module's name never reaches a plugin's resolver, so it is changed first.
    transform: {
      filter: { code: /from ['"](node:)?http['"]/ },
      handler: (code) => ({ code: code.replace(imported, "'required-http'"), map: null }),
    },
    resolveId: { filter: { id: /^required-http$/ }, handler: () => stub },
    load: {
      filter: { id: /^\0required-http/ },
      handler: () => "module.exports = process.getBuiltinModule('node:http');",
    },
  };
}

/** Ollama's client asks of each request's headers whether they are `Headers`, and naming that loads Node's fetch too. */
export function unaskedHeaders(): Plugin {
  return {
    name: 'unasked-headers',
    transform: {
      filter: { id: /node_modules[\\/]ollama[\\/]/ },
      handler: (code) => ({ code: code.replace('headers instanceof Headers', 'headers && $&'), map: null }),
    },
  };
}

/** Another build after this one. Entries of one build share chunks, so each would load parts of the others. */
export function thenBuild(config: InlineConfig): Plugin {
  return {
    name: 'then-build',
    writeBundle: async () => void (await build({ ...config, configFile: false, logLevel: 'warn' })),
  };
}
