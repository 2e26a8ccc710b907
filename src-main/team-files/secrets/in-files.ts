// The files that go with a team, without their secrets: skills, checks and recordings.
import { isUtf8 } from 'node:buffer';
import { parseDocument, visit } from 'yaml';
import { YAML_STYLE } from '../save/format';
import type { Files } from '../tree';
import type { FoundSecrets } from './found-secrets';

const isCode = (path: string): boolean => /\.([cm]?[jt]sx?|py)$/i.test(path);

/** Keys are ASCII, which shows like this in a file of any encoding, UTF-16 too. */
const textOf = (bytes: Buffer): string =>
  isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : bytes.toString('latin1').replaceAll('\0', '');

export async function searchFiles(secrets: FoundSecrets, files: Files): Promise<void> {
  for (const [path, bytes] of files) await secrets.search([textOf(bytes)], isCode(path));
}

/** Value by value first, since a bare `[secret]` in YAML would be a list. The comments come after. */
function hideInYaml(secrets: FoundSecrets, text: string): string {
  const document = parseDocument(text);
  if (document.errors.length > 0) return secrets.hideInText(text);
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string') scalar.value = secrets.hideInText(scalar.value);
    },
  });
  return secrets.hideInText(document.toString(YAML_STYLE));
}

/** A recording must stay JSON, whatever a secret in it ends with. */
function hideInJson(secrets: FoundSecrets, text: string): string {
  try {
    return `${JSON.stringify(secrets.hide(JSON.parse(text.replace(/^\uFEFF/, ''))), null, 1)}\n`;
  } catch {
    return secrets.hideInText(text);
  }
}

/** `secrets` must have searched them. One that is not UTF-8 cannot be mended, and is left out if it holds any. */
export function filesWithoutSecrets(
  secrets: FoundSecrets,
  files: Files,
  note: (text: string) => void,
): Files {
  const kept: Files = new Map();
  for (const [path, bytes] of files) {
    const text = textOf(bytes);
    let clean = secrets.hideInText(text, { isCode: isCode(path) });
    if (clean === text) kept.set(path, bytes);
    else if (!isUtf8(bytes) || bytes.includes(0)) note(`${path} is left out: it holds a secret.`);
    else {
      if (/\.ya?ml$/i.test(path)) clean = hideInYaml(secrets, text);
      if (/\.replies\.json$/i.test(path)) clean = hideInJson(secrets, text);
      note(`${path} held a key, and has [secret] in its place.`);
      kept.set(path, Buffer.from(clean));
    }
  }
  return kept;
}
