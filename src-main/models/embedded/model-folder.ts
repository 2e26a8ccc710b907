import { readdir, rm } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { fail } from '../../domain/problem';
import type { InstalledModel } from '../../protocol/team/model';
import { catalogEntry, fileOf } from '../catalog';
import { type GgufFacts, inspectGguf } from './gguf';

export interface ModelFile extends GgufFacts {
  name: string;
  path: string;
}

const EXTENSION = /\.gguf$/i;
export const PARTIAL = '.part';

/** The name that a file in the folder goes by. */
export function nameOfFile(file: string): string {
  const entry = catalogEntry(file);
  return entry ? entry.name : file.replace(EXTENSION, '');
}

export function installedFrom({ name, size_bytes, kind, thinks }: ModelFile): InstalledModel {
  return { name, size_bytes, capabilities: thinks ? [kind, 'thinking'] : [kind], remote: false };
}

/** The GGUF files in one folder. A model's name is such a file's, or the full path of a file anywhere. */
export class ModelFolder {
  constructor(readonly folder: string) {}

  /** A damaged file is listed with no capabilities, so that it can be seen and removed. */
  async list(): Promise<InstalledModel[]> {
    const models: InstalledModel[] = [];
    for (const name of (await this.files()).map(nameOfFile)) {
      const damaged = { name, size_bytes: 0, capabilities: [], remote: false };
      models.push(await this.find(name).then(installedFrom, () => damaged));
    }
    return models;
  }

  /** With no name, the first chat model. */
  async find(wanted: string): Promise<ModelFile> {
    const name = wanted || (await this.firstChatModel());
    const path = isAbsolute(name) ? name : await this.pathOf(name);
    return { name, path, ...(await inspectGguf(path)) };
  }

  /** Only the folder's own files are ever removed. */
  async remove(name: string): Promise<void> {
    if (isAbsolute(name)) fail('bad_input', `Muster did not download ${name}, and so does not remove it.`);
    const entry = catalogEntry(name);
    if (entry) {
      const path = join(this.folder, fileOf(entry.source));
      await rm(path + PARTIAL, { force: true });
      if (!(await this.files()).some((file) => catalogEntry(file) === entry)) return;
    }
    await rm(await this.pathOf(name));
  }

  private async files(): Promise<string[]> {
    const all = await readdir(this.folder).catch((): string[] => []);
    return all.filter((file) => EXTENSION.test(file)).sort();
  }

  private async pathOf(name: string): Promise<string> {
    const wanted = nameOfFile(name).toLowerCase();
    const file = (await this.files()).find((one) => nameOfFile(one).toLowerCase() === wanted);
    if (file) return join(this.folder, file);
    const entry = catalogEntry(name);
    return fail('model_missing', `The embedded provider does not have the model "${name}".`, {
      hint: entry
        ? 'Download it, or choose another model.'
        : "Name a downloaded model, or a GGUF file by its full path. For a model in Ollama, set the model's provider to ollama.",
      command: entry && `muster models pull ${entry.name} --provider embedded`,
    });
  }

  private async firstChatModel(): Promise<string> {
    const first = (await this.list()).find(({ capabilities }) => capabilities.includes('completion'));
    return (
      first?.name ??
      fail('model_missing', 'The embedded provider has no model yet.', {
        hint: 'Download one, or choose a GGUF file.',
        command: 'muster models pull --provider embedded',
      })
    );
  }
}
