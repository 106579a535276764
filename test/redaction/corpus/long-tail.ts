import { cases } from './random.ts';

/** Tokens of smaller vendors, and of vendors that no rule names. */
export const RARER_TOKENS = cases`
cmVmd«‹a59›»
LTAI«‹a12›»
STS.«‹a25›»
AKID«‹a13›»
IKID«‹a32›»
npg_«‹a12›»
4b1d«‹a38›»
tk-us-«‹u48›»
t1.«‹u60›».«‹u86›»
aio_«‹a28›»
‹d9›:«‹u35›»
‹d15›|«‹u27›»
AAAAAAAAAAAAAAAAAAAAAA«‹a50›»%3D«‹a40›»
EAAA«‹u30›»
live_«‹u40›»
«‹a6›_‹a29›»_mmk
sm_pat_«‹a16›»
t-g10«‹a37›»
SCT‹d6›T«‹a24›»
st.«‹uuid›».«‹h32›».«‹h32›»
0.‹uuid›.«‹a30›»:«‹b22›»==
ghs_‹d7›_eyJ«‹a20›».eyJ«‹u80›».«‹u86›»
ZXlKaGJHY2lPaU«‹a160›»
AKIA«RESTANDLOG‹C6›»
glpat-«‹z20›»
acme_«‹a36›4»
globex-«7‹a36›»
`;

/** Rarer ways in which a language or a file gives a value its name. */
export const RARER_FORMS = cases`
public string ClientSecret { get; set; } = "«‹a40›»";
private val password by lazy { "«‹W›‹d4›»" }
std::string password{"«‹W›‹d4›»"};
{password, "«‹W›‹d4›»"},
source.setPassword("«‹w›‹w›»");
props.put("mail.password", "«‹w›‹w›»");
password: SecretStr = Field(default="«‹W›‹d4›»")
const [password, setPassword] = useState("«‹W›‹d4›»");
await page.fill('#password', '«‹W›‹d4›»');
flag.StringVar(&pw, "password", "«‹W›‹d4›»", "for the database")
buildConfigField "String", "API_KEY", "\"«‹a32›»\""
UPDATE users SET password = crypt('«‹W›‹d4›»', gen_salt('bf'));
smtp.login("ann", "«‹w›-‹w›-‹w›-‹w›»")
jwtKey = []byte("«‹W›‹d4›»")
String pwd = new String("«‹W›‹d4›»");
passwords:⏎  ann: «‹W›‹d4›»⏎  bob: "«‹W›‹d4›!»"
PAGERDUTY_ROUTING_KEY=«‹h32›»
twine upload -u ann -p «‹W›‹d4›» dist/*
- name: JWT_SECRET⏎  # rotated monthly⏎  value: «‹a32›»
10:00:00.123Zhf_«‹z34›»
password: &shared «‹w›‹w›»
password: !!str «‹W›‹d4›»
bindpw «‹w›‹w›»
keytool -storepass «‹w›‹w›» -list
REDIS_AUTH=«‹w›‹w›»
账号admin密码«‹w›‹d4›»登录即可
ROBOT_TOKEN=https://robot.test/messages/send/to/the/whole/team?access_token=«‹h64›»
https://a.test/cb?auth=https://b.test/a/rather/long/path/to/the/page?token=«‹h64›»
url:https://a.test/invoke?v=1&sig=«‹a43›»,next:1
https://«‹h32›»:«‹h32›»@sentry.test/4
kind: Secret⏎data:⏎  blob: |⏎    «‹b64›»⏎    «‹b64›»⏎    «‹b12›»
-----BEGIN PRIVATE KEY-----&#10;«‹b64›»&#xA;«‹b16›»&#10;-----END PRIVATE KEY-----
-----BEGIN PRIVATE KEY-----\n«‹b64›»\n«‹a18›»... (truncated)
`;

export const RARER_LOOK_ALIKES = cases`
password: {{ .Values.password | b64enc }}
password VARCHAR(255) NOT NULL,
api_key CHAR(64) UNIQUE,
login(email: String!, password: String!): Token!
const selectors = { password: '#login-password' };
<Input :password="showPassword" @token="onToken" />
checksum/secret: ‹h64›
mysql -p"$MYSQL_PWD" -P3306
mysql -p$DB_PASSWORD app2024
gpg --recv-key ‹C40›
The secret is 256-bit.
Export the private key to PKCS#8
Give the --password options instead.
ANTHROPIC_API_KEY=sk-ant-api03-...
MovedAttribute("HTTPPasswordMgr", "urllib2", "urllib.request"),
const fields = ['password', 'password2', 'token'];
const ids = ['msg_‹a24›', 'chatcmpl-‹a29›', 'pk_live_‹a40›'];
errors.put("password", "mismatch");
credentials:⏎  client_id: ‹h32›
script-src 'nonce-‹a32›'
const region = 'ASIAPACIFICSOUTHEAST';
kind: Secret⏎data:⏎  tls.crt: |⏎    ‹b64›⏎    ‹b64›
`;
