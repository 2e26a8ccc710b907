// Which files hold secrets, by their names and by their content.
import { ruleName } from '../paths';

const oneOf = (patterns: string[]): RegExp => new RegExp(`(^|/)(${patterns.join('|')})$`);

const SECRET = oneOf([
  String.raw`\.env([._~-][^/]*)?`,
  String.raw`[^/]+\.env(\.(local|bak|old|orig|dev|development|prod|production|staging))?`,
  String.raw`\.envrc(\.[^/]*)?|\.flaskenv|\.dev\.vars(\.[^/]*)?`,
  String.raw`id_(rsa|dsa|ecdsa|ed25519)[^/]*`,
  String.raw`[^/]+\.(key|pem|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfvars|tfstate|tfstate\.backup)`,
  String.raw`[._]netrc|\.pgpass|\.my\.cnf|\.htpasswd|\.git-credentials|\.pypirc|\.s3cfg|\.boto|\.vault-token|\.dockercfg`,
  String.raw`\.?(credentials|secrets)(\.(json|ya?ml|toml|ini|xml|csv|txt|properties|cfg|conf))?`,
  String.raw`([^/]*[._-](credentials|secrets)|client_secret[^/]*|service[_-]?account([_-]?key)?)\.(json|ya?ml|toml)`,
  String.raw`secrets/[^/.]+(\.(txt|json|ya?ml))?`,
  String.raw`token\.json|kubeconfig|\.kube/config|\.docker/config\.json|\.config/gh/hosts\.yml`,
  String.raw`(\.ssh|\.gnupg|\.aws|\.azure|\.secrets|\.config/gcloud)/.+`,
]);
const PUBLIC = oneOf([
  String.raw`[^/]*[._-](example|sample|template|tmpl|dist|defaults|schema)(\.[^/.]+)?`,
  String.raw`[^/]+\.pub|\.env\.d\.ts`,
  // A certificate. One that holds its key too is found by its content.
  String.raw`([^/]*[._-])?(ca|cacert|certs?|certificate|chain|fullchain|bundle|pub|pubkey|public([_-]?key)?)\.pem`,
]);

/** `shown` is a file's path with forward slashes. */
export function hasSecretName(shown: string): boolean {
  const name = ruleName(shown);
  return SECRET.test(name) && !PUBLIC.test(name);
}

/** How much of a file's start is searched. */
export const SEARCHED_BYTES = 64 * 1024;
/** The header alone is found in code and manuals, so the start of the key must follow it. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY( BLOCK)?-----(\s|\\[rn]){1,40}([A-Za-z0-9+/]{16}|Proc-Type:|Version:|Comment:)|^PuTTY-User-Key-File-\d|^AGE-SECRET-KEY-1/m;
/** Settings that are harmless unless somebody has put a token in them. */
const SETTINGS = oneOf([String.raw`\.npmrc|\.yarnrc(\.yml)?|\.git/config|pip\.(conf|ini)`]);
const TOKEN =
  /(_auth|_authToken|_password|npmAuthToken|npmAuthIdent)"?\s*[=: ]\s*"?[^\s"$]|https?:\/\/[^\s/@:]+:[^\s/@$]+@|extraheader\s*=\s*authorization/i;

export function hasSecretContent(shown: string, bytes: Buffer): boolean {
  // Without its NULs, UTF-16 reads as ASCII.
  const start = bytes.toString('latin1', 0, SEARCHED_BYTES).replaceAll('\0', '');
  return PRIVATE_KEY.test(start) || (SETTINGS.test(ruleName(shown)) && TOKEN.test(start));
}

const LIKELY =
  /(^|\/)\.?[^/.]+$|\.(pem|asc|priv|crt|ovpn|bak|old)$|(key|secret|cred|account|token|adminsdk)[^/]*$|^[^/]+\.json$/;

/** Where not every file can be opened, these are the ones whose content is worth a look. */
export function mayHaveSecretContent(shown: string): boolean {
  const name = ruleName(shown);
  return LIKELY.test(name) || SETTINGS.test(name);
}
