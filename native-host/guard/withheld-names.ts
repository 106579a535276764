import { phrase, type Phrase } from '../../shared/phrases.ts';
import { isCodeName, isShellName, mayListVariables } from './languages.ts';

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
  // These say what they hold. `token.txt` may be a lexer's test, `reset_password.txt` a mail, and `get-api-key` a script.
  /(?:[^/]*[._-](?=[^/]*\.txt))?(?:(?:api|access|secret|private|master|signing)[_-]?key|(?:api|access|auth|bot|github)[_-]?token)(?:\.txt)?/,
  /(?:(?:db|mysql|postgres|redis|root|admin|jwt|client)[_-])*(?:password|secret)\.txt|\.(?:token|secret|password)/,
  /\.?vault[_-]?pass(?:word|wd)?(?:[_-]file)?(?:\.txt)?/,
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

/** A browser's cookies and tokens, as Playwright, developer tools and curl save them. */
const SESSIONS = files(
  /[^/]*\.har|(?:[^/]*[._-])?cookies(?:\.txt|\.sqlite)|\.?cookies?[._-]?jar/,
  /(?:[^/]*[._-])?(?:storage|auth)[_-]?state(?:[._-][^/]*)?\.json|\.auth\/[^/]*\.json/,
);

const TERRAFORM_STATE = files(/[^/]*\.tfstate(?:\.[^/]*)?/);
const CREDENTIAL_FOLDERS = /\/\.(?:ssh|gnupg|envs?|secrets)\//i;
const AWS_FOLDER = /\/\.aws\//i;
/** Projects keep their deployment in `.aws/`, and the AWS CLI its sessions. */
const DEPLOYMENT = /\/\.aws\/(?!cli\/|sso\/|boto\/).*\.(?:json|ya?ml|md|template)$/i;
const GIT_FOLDER = /\/\.git(?:\/|$)/i;
const TEMPLATE =
  /[._-](?:example|sample|template|tmpl|tpl|dist)$|(?:^|[/._-])(?:example|sample|template)\.(?!local$)\w+$/i;
/** These speak of secrets and hold none: schemas, Helm's templates, CI workflows, Ansible's tasks and translations. */
const ABOUT_SECRETS =
  /\.schema\.json$|(?:^|\/)(?:templates\/.*|(?:workflows|tasks|handlers)\/[^/]*)\.ya?ml$|(?:^|\/)(?:locales?|i18n|lang|translations)\/(?:[^/]+\/)?(?:credentials|secrets)\.(?:json|ya?ml)$/i;

/** Nearly every path lacks all of these, which one test tells. */
const ANY_NAME = new RegExp(
  anyOf(GIT_FOLDER, CREDENTIAL_FOLDERS, AWS_FOLDER, CREDENTIALS, ENVIRONMENT, KEYS, SESSIONS, TERRAFORM_STATE),
  'i',
);

/** What makes a shell, Node, npm, ssh, kubectl or the AWS CLI run a command of a file's choosing. */
const RUNS_COMMAND = new RegExp(
  anyOf(
    /^#!|^[^#]*(?:(?:\$\(|=["']?`) *[a-z./][\w./-]*[ )`]|--(?:require|import|(?:experimental-)?loader)\b|node.options\W.*\B-r\b)/,
    /^(?:export +)?(?:LD_PRELOAD|DYLD_INSERT_LIBRARIES|BASH_ENV|PYTHONSTARTUP|RUBYOPT|PERL5OPT|GIT_SSH_COMMAND) *=/,
    /^(?:script-shell|onload-script|git *=|(?:Proxy|Local)Command|credential_process|command:)/,
  ),
  'i',
);

/** Names of programs that no extension gives away. */
const IS_RUN = /(?:^|\/)(?:(?:\.envrc|Makefile|Dockerfile|Jenkinsfile)[^/]*|\.ssh\/rc)$/i;

/** A file such as `.env.example`, which is meant to be shared and goes through redaction. */
export function isTemplate(path: string): boolean {
  return TEMPLATE.test(path);
}

/** Whether a withheld file is one of settings, any of which may be a credential. */
export const holdsSettings = (path: string): boolean => ENVIRONMENT.test(`/${path}`) || CREDENTIALS.test(`/${path}`);

export const isSavedSession = (path: string): boolean => SESSIONS.test(`/${path}`);

/** A name that a script may have too. */
export const mayBeScript = (path: string): boolean =>
  /(?:^|\/)(?<!\.(?:aws|ssh)\/)(?:credentials|kubeconfig)$/i.test(path);

/** The name of an environment file, but for an ending that makes it source. */
export const mayBeEnvironment = (path: string): boolean =>
  mayListVariables(path) && ENVIRONMENT.test(`/${path}`) && !isTemplate(path);

export const isAmbiguousName = (path: string): boolean => mayBeScript(path) || mayBeEnvironment(path);

/** Whether a withheld file is a script, or the lines that are new in it run a command. */
export function canRunCode(path: string, newLines: string[]): boolean {
  return isCodeName(path) || IS_RUN.test(path) || newLines.some((line) => RUNS_COMMAND.test(line));
}

/**
 * What a path with `/` between its names holds, if it is of a kind that never leaves this machine. `topName` is the
 * name of the folder that it starts in, which may be `.ssh`.
 */
export function sensitiveKind(path: string, topName = ''): Phrase | undefined {
  const rooted = `/${topName}/${path}`;
  if (!ANY_NAME.test(rooted)) return undefined;
  if (GIT_FOLDER.test(rooted)) return phrase('git_data');
  if (CREDENTIAL_FOLDERS.test(rooted)) return phrase('credential_file');
  if (AWS_FOLDER.test(rooted) && !DEPLOYMENT.test(rooted) && !isCodeName(path)) return phrase('credential_file');
  if (ABOUT_SECRETS.test(path) || (isCodeName(path) && !isShellName(path))) return undefined;
  if (CREDENTIALS.test(rooted) || SESSIONS.test(rooted)) return phrase('credential_file');
  if (ENVIRONMENT.test(rooted) && !isTemplate(path)) return phrase('environment_file');
  if (KEYS.test(rooted)) return phrase('key_file');
  return TERRAFORM_STATE.test(rooted) ? phrase('terraform_state') : undefined;
}
