import { cases } from './random.ts';

/** Text that must arrive unchanged. */
export const LOOK_ALIKES = cases`
const token = process.env.DEPLOY_TOKEN;
password = os.environ["DB_PASSWORD"]
api_key = os.getenv("OPENAI_API_KEY", "")
secret := os.Getenv("JWT_SECRET")
password: string;
  password: string
  token?: string | null;
def login(user: str, password: Optional[str] = None):
secretKey: Uint8Array
const password = await hashPassword(input.password, 12);
const apiKey = config.providers.openai.apiKey;
this.password = password;
password = newPassword2
connect(user=user, password=db_password)
token = tokens[i + 1]
accessToken: response.data.access_token,
let secret = base64Secret;
if (password === confirmPassword) {
const url = "https://a.test/?token=" + token + "&x=1";
log("password: " + password + "!");
log("password="+pw+"&a=1");
password: ＄{DB_PASSWORD}
PASSWORD=$DB_PASSWORD
PASSWORD="$(cat /run/secrets/db)"
token: ＄{{ secrets.GITHUB_TOKEN }}
password: "{{ vault_db_password }}"
password: <%= ENV['DB_PASSWORD'] %>
set PASSWORD=%DB_PASS%
password: !Ref DbPassword
postgres://user:＄{PASSWORD}@db/app
postgres://user:password@localhost:5432/db
postgres://%s:%s@%s/%s
f"redis://:{password}@{host}"
https://a.test:8443/users/ann@a.test
git@github.com:acme/app.git
ssh://git@host:22/a.git
Authorization: Bearer ＄{token}
Authorization: Bearer <token>
Authorization: Bearer YOUR_ACCESS_TOKEN
Use Bearer authentication or Basic authentication.
API_KEY=your-api-key-here
API_KEY=
OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx
GITHUB_TOKEN=ghp_your_personal_access_token
password = "changeme"
password = "********"
password: "<password>"
"password": "Password"
"password": "Enter your password"
"confirmPassword": "Passwords must match"
"password": "密码"
password: 'required|min:8'
'password' => 'required|string|min:12|max:255',
password: '^(?=.*\\d)(?=.*[a-zA-Z]).{12,64}$'
PASSWORD=$db_pwd
PASSWORD="＄{PG_PW01}"
password: "<%= ENV['PG_PW01'] %>"
const RESET_PASSWORD = "auth/RESET_PASSWORD";
const TOKEN_KEY = "auth_token";
const API_KEY_HEADER = "X-Api-Key";
<input type="password" name="password" autocomplete="current-password">
PASSWORD_FILE=/run/secrets/db_password
private_key = "~/.ssh/id_ed25519"
token_url = "https://a.test/oauth2/token"
PASSWORD_MIN_LENGTH = 12
max_tokens: 128000
secretName: tls-2024
secretKeyRef:⏎  name: db-credentials⏎  key: password
credentials: 'same-origin'
id-token: write
PWD=/home/ann/project
tokenizer = "cl100k_base"
eos_token = "<|endoftext|>"
password_hash = "$2b$12$‹a53›"
password: "$argon2id$v=19$m=65536,t=3,p=4$‹a22›$‹a43›"
commit ‹h40›
"integrity": "sha512-‹b86›=="
image: app@sha256:‹h64›
id: ‹uuid›
key="‹uuid›"
idempotencyKey: "‹uuid›"
cache_key = "‹h32›"
key: npm-cache-linux-‹h8›
publicKey: "‹b43›="
nextPageToken: "‹a40›"
STRIPE_PUBLISHABLE_KEY=pk_live_‹a24›
tokenAddress = "0x‹h40›"
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI‹b43› ann@host
-----BEGIN PUBLIC KEY-----⏎‹b64›⏎‹b64›⏎-----END PUBLIC KEY-----
-----BEGIN CERTIFICATE-----⏎‹b64›⏎‹b64›⏎-----END CERTIFICATE-----
src="data:image/png;base64,‹b2000›"
class="sk-fading-circle-container-large"
task-definition-for-production-cluster
npm_config_registry_override_value
hf_hub_download_with_progress(repo)
const TOKEN_PATTERN = /ghp_[A-Za-z0-9]{36}/;
mkdir -p /var/lib/mysql
mysql -u root -p app
docker run -p 8080:80 -u 1000:1000 image
Frames are identified by their id.
The password is required.
kind: ConfigMap⏎data:⏎  mode: ‹a16›
Cookie: theme=dark; lang=en-US
"jsonwebtoken": "^9.0.2"
密码不能为空
`;
