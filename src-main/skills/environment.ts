const PLAIN = new Set(
  `PATH HOME USER LOGNAME SHELL LANG LANGUAGE LC_ALL LC_CTYPE TZ TMPDIR
  SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE NO_PROXY
  PYTHONPATH VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION NVM_DIR VOLTA_HOME ASDF_DIR ASDF_DATA_DIR
  JAVA_HOME GOPATH GOROOT CARGO_HOME RUSTUP_HOME
  APPDATA LOCALAPPDATA COMSPEC HOMEDRIVE HOMEPATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES
  SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`.split(/\s+/),
);
const PROXIES = new Set(['HTTP_PROXY', 'HTTPS_PROXY']);

/** The proxies with their passwords, for the built-in skills alone. */
export function proxyEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => PROXIES.has(name.toUpperCase())));
}

/** What tools need to find themselves, and nothing that could be a secret: not even a proxy's password. */
export function minimalEnvironment(from: NodeJS.ProcessEnv = process.env): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const [name, value] of Object.entries(from)) {
    if (value === undefined) continue;
    const key = name.toUpperCase();
    if (PLAIN.has(key) || (PROXIES.has(key) && !value.includes('@'))) kept[name] = value;
  }
  return kept;
}
