const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

/** Editors and people leave copies under such endings. */
const BACKUP = /(?:~|\.(?:bak|backup|old|orig|save|swp|\d+))*/.source;

/** Matches the last names of a path. */
const files = (...names: RegExp[]): RegExp => new RegExp(`/(?:${anyOf(...names)})${BACKUP}$`, 'i');

const ENVIRONMENT = files(/\.env(?:rc)?(?:[^a-z/][^/]*)?/, /[^/]*\.env(?:\.local)?/, /\.flaskenv/, /\.dev\.vars[^/]*/);

const KEYS = files(
  /[^/]*\.(?:pem|key|p8|pk8|p12|pfx|pkcs12|ppk|jks|jceks|bks|keystore|keytab|kdbx?|keychain(?:-db)?|ovpn)/,
  /id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^/.]*)?/,
  /ssh_host_\w+_key/,
  /secring\.gpg/,
);

const CREDENTIALS = files(
  /\.(?:npmrc|pypirc|netrc|git-credentials|pgpass|my\.cnf|htpasswd|dockercfg|vault-token|s3cfg|boto|terraformrc)/,
  /_netrc|kubeconfig|[^/]*\.kubeconfig/,
  /\.?credentials(?:\.(?:json|ya?ml|toml|xml|ini|csv|db|tfrc\.json))?/,
  /\.secrets|\.?secrets\.(?:json|ya?ml|toml)/,
  /(?:service[_-]?account|client_secret|application_default_credentials)[^/]*\.json/,
  /\.docker\/config\.json|\.kube\/config|\.(?:codex|composer)\/auth\.json|gh\/hosts\.yml/,
  /\.(?:bash|zsh|psql|mysql|python|node_repl)_history/,
);

const TERRAFORM_STATE = files(/[^/]*\.tfstate(?:\.[^/]*)?/);
const CREDENTIAL_FOLDERS = /\/\.(?:ssh|gnupg|aws|envs?|secrets)\//i;
const GIT_FOLDER = /\/\.git(?:\/|$)/i;
const TEMPLATE =
  /[._-](?:example|sample|template|tmpl|tpl|dist)$|(?:^|[/._-])(?:example|sample|template)\.(?!local$)\w+$/i;
/** These give the types of values, and no values. */
const DECLARATION = /\.(?:d\.[cm]?ts|schema\.json)$/i;

/** A file such as `.env.example`, which is meant to be shared and goes through redaction. */
export function isTemplate(path: string): boolean {
  return TEMPLATE.test(path);
}

/** What a path with `/` between its names holds, if it is of a kind that never leaves this machine. */
export function sensitiveKind(path: string): string | undefined {
  const rooted = `/${path}`;
  if (GIT_FOLDER.test(rooted)) return "git's own data";
  if (CREDENTIAL_FOLDERS.test(rooted)) return 'a credential file';
  if (DECLARATION.test(rooted)) return undefined;
  if (CREDENTIALS.test(rooted)) return 'a credential file';
  if (ENVIRONMENT.test(rooted) && !isTemplate(path)) return 'an environment file';
  if (KEYS.test(rooted)) return 'a key or keystore';
  return TERRAFORM_STATE.test(rooted) ? 'Terraform state' : undefined;
}
