import { fail } from '../../domain/problem';

const API = import.meta.glob<string>('./api.ts', {
  base: '../',
  query: '?raw',
  import: 'default',
  eager: true,
});

export type TemplateKind = 'typescript' | 'python' | 'skill_md';

/** `path` is relative to a skills folder. */
interface SkillFile {
  path: string;
  text: string;
}

const typescript = (name: string): string => `import { defineSkill } from 'muster/skill';

export default defineSkill<{ text: string }>({
  name: '${name}',
  description: 'Counts the words in a text.',
  parameters: {
    type: 'object',
    properties: { text: { type: 'string', description: 'The text to count' } },
    required: ['text'],
  },
  // Use 'write' if it changes anything: the user is then asked first.
  effect: 'read',
  async execute({ text }, context) {
    context.log(\`Counting \${text.length} characters\`);
    return { words: text.split(/\\s+/).filter(Boolean).length };
  },
});
`;

const python = (name: string): string => `from hermes_agent.skills import Skill


class CountWords(Skill):
    name = "${name}"
    description = "Counts the words in a text."

    async def execute(self, text: str) -> dict:
        self.agent.logger.info("Counting %d characters", len(text))
        return {"words": len(text.split())}
`;

const skillMd = (name: string): string => `---
name: ${name}
description: How to write a short summary. Use it when asked to sum something up.
---

1. Give the main point in one sentence.
2. Add at most three facts that support it.
3. Name the source.
`;

/** A first skill that works as it is. */
export function skillTemplate(kind: TemplateKind, name: string): SkillFile {
  // The name is also the file's, and a file whose name begins with _ or has a second ending is not loaded.
  if (!/^[a-z\d][\w-]{0,63}$/i.test(name)) {
    fail(
      'bad_input',
      "A skill's name has 1 to 64 letters, digits, _ or -, and begins with a letter or digit.",
    );
  }
  switch (kind) {
    case 'typescript':
      return { path: `${name}.ts`, text: typescript(name) };
    case 'python':
      return { path: `${name}.py`, text: python(name) };
    case 'skill_md':
      return { path: `${name}/SKILL.md`, text: skillMd(name) };
  }
}

/** The types of `muster/skill`, as a package that editors find from any skill in the folder. */
export function skillTypes(): SkillFile[] {
  return Object.values(API).map((text) => ({ path: 'node_modules/muster/skill.ts', text }));
}
