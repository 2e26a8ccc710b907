import type { Skill } from 'muster/skill';
import writeFile from './write_file';

export const BUILT_IN = [writeFile] as Skill<never>[] as Skill[];
