import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { ROOT, writerIn } from '../paths';
import { freePorts } from '../servers/loopback';

const EXAMPLES = join(ROOT, 'examples', 'standalone');

export const provider = (url: string) => ({
  llm_provider: { default: 'ollama', ollama: { model: 'scripted', api_base: url } },
});

/** The three folders of examples/standalone in `top`, on free ports and a scripted model. */
export async function copyExamples(top: string, modelUrl: string) {
  const ports = await freePorts(4);
  cpSync(EXAMPLES, top, { recursive: true });
  for (const id of ['manager', 'researcher', 'coder']) {
    const path = join(top, id, 'config.yml');
    const text = readFileSync(path, 'utf8').replace(/\b800(\d)\b/g, (_, at) => String(ports[at]));
    writeFileSync(path, text + stringify(provider(modelUrl)));
  }
  const [registry, manager, researcher, coder] = ports.map(String);
  return { registry, manager, researcher, coder };
}

export function writeFolder(folder: string, config: object, files: Record<string, string> = {}) {
  for (const [name, text] of Object.entries({ ...files, 'config.yml': stringify(config) }))
    writerIn(folder)(name, text);
  return folder;
}

/** Appends a line to `marks.txt` beside its folder's config, and then waits until there is a file `go` there. */
export const MARK_SKILL = `
import asyncio
from pathlib import Path
from hermes_agent.skills import Skill

class Mark(Skill):
    name = "mark"
    description = "Leaves a mark."

    async def execute(self) -> str:
        folder = Path(__file__).parent.parent
        with open(folder / "marks.txt", "a") as file:
            file.write("mark\\n")
        while not (folder / "go").exists():
            await asyncio.sleep(0.02)
        return "marked"
`;
