// Tells a setting's value from a key by the look of it.
import { REFERENCE, hintsAtSecret, wordsOf } from './names';

/** Values that switch a setting such as `auth`, and are no secret. */
export const SWITCH = /^(?:true|false|on|off|yes|no|none|basic|bearer|oauth2?|[01])?$/i;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

/** Whether it has a part that a machine drew or a person scrambled, as words, versions and package names do not. */
export function looksRandom(text: string): boolean {
  const isRandom = (run: string): boolean => {
    const switches = run.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)/g)?.length ?? 0;
    const humps = run.match(/[a-z][A-Z]/g)?.length ?? 0;
    return switches >= 3 || (run.length >= 20 && (switches > 0 || humps * 5 >= run.length));
  };
  return UUID.test(text) || (text.match(/[A-Za-z\d]{8,}/g) ?? []).some(isRandom);
}

/** Words alone, which other text could hold by chance. */
export const isWordy = (text: string): boolean =>
  text.length <= 40 && /^[A-Za-z][a-z]*(?:[ _-][a-z]+)*$/.test(text);

export const isPath = (text: string): boolean =>
  /^(?:\.{1,2}$|(?:\.{1,2}|~|[A-Za-z]:)[\\/]|\/[a-z]*$|\/[\w.@-]+\/)/.test(text) && !/[=+]|:\/\//.test(text);

const USUAL_VALUE =
  /^(?:\d{1,5}|\d{1,3}(?:\.\d{1,3}){1,3}|production|development|staging|test|debug|info|warn(?:ing)?|error|trace|verbose|silent|enabled|disabled|auto|default|stdio|https?|json|utf-?8|localhost)$/i;
/** The last words of names that settings have, and keys do not. */
const SETTING =
  /(?:^|_)(?:env|environment|mode|level|format|type|transport|region|zone|tz|timezone|lang|language|locale|lc_all|encoding|host|hostname|domain|port|timeout|ms|seconds|limit|size|retries|version|model|provider|profile|name|user|username|database|db|schema|toolsets|tools|dir|directory|folder|path|pythonpath|root|home|file|options|accept|agent|control|proxy)$/;

/** An address with no name or password before its host, no query, and only words in its path. */
function isPlainAddress(text: string): boolean {
  const path = /^[a-z][a-z\d+]*:\/\/[\w.-]*(?::\d+)?((?:\/[\w./-]*)?)$/i.exec(text)?.[1];
  return (
    path !== undefined &&
    !looksRandom(text) &&
    path.split(/[/._-]/).every((part) => /^[A-Za-z]*\d{0,4}$/.test(part))
  );
}

/** For a value of an MCP server's `env` or `headers`, which counts as a secret unless this holds. */
export function isPlainlyHarmless(label: string, written: string): boolean {
  const value = written.trim();
  if (SWITCH.test(value.replace(REFERENCE, '').trim())) return true;
  if (/^\{(?:"[\w*]+": ?"(?:ask|allow|deny)",? ?)+\}$/.test(value)) return true;
  if (hintsAtSecret(label)) return false;
  if (USUAL_VALUE.test(value) || isPlainAddress(value)) return true;
  const isSetting = SETTING.test(wordsOf(label));
  if (isPath(value)) return isSetting || !looksRandom(value);
  return (
    isSetting &&
    value.length <= 100 &&
    /^[\w ./,;:*=+-]+$/.test(value) &&
    !looksRandom(value) &&
    !/[a-z]\d{2,}$|\d[A-Z]|:\/\//.test(value)
  );
}
