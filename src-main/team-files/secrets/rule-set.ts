// The keys that secretlint's recommended rules know. They are loaded at the first search.
import { setImmediate as breathe } from 'node:timers/promises';

/** secretlint compares each finding with every other, so a long text is searched a stretch at a time. */
const STRETCH_CHARS = 32_000;
const OVERLAP_CHARS = 2000;
/**
 * A comment in the text must not switch the search off. The other two report a whole address, where `patterns.ts`
 * takes the password alone.
 */
const LEFT_OUT = /-(?:filter-comments|basicauth|database-connection-string)$/;

type Search = (content: string) => Promise<[value: string, label: string][]>;

async function load(): Promise<Search> {
  const [{ lintSource }, { secretLintProfiler }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/profiler'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  // It would keep a record of every search for as long as the process lives.
  secretLintProfiler.setEnabled(false);
  const rules = preset.rules
    .filter(({ meta }) => !LEFT_OUT.test(meta.id))
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }));
  return async (content) => {
    const { messages } = await lintSource({
      // It drops a leading byte order mark, which would shift each range.
      source: { content: ` ${content}`, filePath: 'text.txt', contentType: 'text' },
      options: { config: { rules }, noPhysicFilePath: true },
    });
    return messages
      .filter(({ messageId }) => messageId !== 'AWSAccountID')
      .map(({ range: [start, end], data = {}, ruleId }) => {
        // Where a rule matches a label and its value, the range has the value's length but begins at the label.
        const reported = Object.values(data).find(
          (one) => typeof one === 'string' && one.length === end - start,
        );
        return [
          String(reported ?? content.slice(start - 1, end - 1)),
          `${ruleId.replace(/.*-rule-/, '')}_key`,
        ];
      });
  };
}

let loading: Promise<Search> | undefined;

/** Each key in the text, with a label such as `github_key`. */
export async function keysByRuleSet(text: string): Promise<Map<string, string>> {
  const search = await (loading ??= load());
  const found = new Map<string, string>();
  for (let at = 0; at < text.length; at += STRETCH_CHARS) {
    for (const key of await search(text.slice(at, at + STRETCH_CHARS + OVERLAP_CHARS))) found.set(...key);
    await breathe();
  }
  return found;
}
