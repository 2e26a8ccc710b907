// An entry of the build. The built-in skills are Muster's own code, so listing them needs no process.
export { BUILT_IN } from '../../../skills';
