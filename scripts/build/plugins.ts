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

/** Another build after this one. Entries of one build share chunks, so each would load parts of the others. */
export function thenBuild(config: InlineConfig): Plugin {
  return {
    name: 'then-build',
    writeBundle: async () => void (await build({ ...config, configFile: false, logLevel: 'warn' })),
  };
}
