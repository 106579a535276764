import { cases } from './random.ts';

/** The commonest leaks, each in unusual surroundings. */
export const EVERYDAY = cases`
2027-01-01 10:00:00,123 ERROR [db] connect failed dsn='postgresql://svc_app:«‹a4›$‹a4›!‹a6›»@10.0.0.5/app'
␛[2m10:00:01␛[22m ␛[31mERR␛[39m redis://default:␛[1m«‹a24›»␛[22m@cache:6379
{ user: ␛[32m'ann'␛[39m, password: ␛[32m'«‹W›‹d4›»'␛[39m }
{"level":"info","req":"{\"headers\":{\"authorization\":\"Bearer «‹u48›»\"}}"}
{"level":"info","req":"{\"headers\":{\"cookie\":\"sid=«‹a32›»; a=b\"}}"}
{"out":"export DB_PASSWORD=«‹W›‹d3›!»\nexport A=1\n"}
{"out":"db:\n  password: «‹W›‹d3›»\n  host: a\n"}
{"cmd":"curl -u \"ann:«‹W›‹d3›»\" https://a.test"}
{"cmd":"mysql -uroot -p«‹a14›» -e \"select 1\""}
{"doc":"<password>«‹a14›»<\/password>"}
{"doc":"\u003cpassword\u003e«‹a14›»\u003c/password\u003e"}
{"doc":"apiVersion: v1\nkind: Secret\ndata:\n  conn: «‹b32›»\n"}
+  kind: Secret⏎+  data:⏎+    conn: «‹b32›»
# kind: Secret⏎# data:⏎#   conn: «‹b32›»
10:00:01 | kind: Secret⏎10:00:01 | data:⏎10:00:01 |   conn: «‹b32›»
10:00:01 |   - name: DB_PASSWORD⏎10:00:01 |     value: «‹W›‹d4›»
// - name: API_TOKEN⏎//   value: "«‹a24›»"
- value: «‹W›‹d4›»⏎  name: DB_PASSWORD
{"key":"DB_PASSWORD","type":"secret","value":"«‹W›‹d4›»"}
连接串是postgres://app:«‹W›‹d4›»@db/app请尽快修改
请求头Authorization: Bearer «‹a40›»已过期
把password=«‹W›‹d4›»写进配置
运行mysql -uroot -p«‹W›‹d4›»即可
运行curl -u ann:«‹W›‹d4›»即可
我的API key是«‹h32›»，帮我看看
阿里云AccessKey Secret为«‹a30›»。
const s = "password=«‹W›‹d4›»";
const s = "DB_PASSWORD=«‹p16›»";
const s = "Server=db;Uid=a;Pwd=«‹a3›‹p12›‹a1›»;";
const s = ´Cookie: session=«‹h32›»´;
x = 'api_key: «‹a32›»'
note: token=«‹a8›‹d4›»
# old password: «‹w›‹d4›» (rotated)
/* secret = «‹a24›» */
<!-- password: «‹W›#‹d3›» -->
-- pwd «‹W›‹d4›!»
password:«‹W›‹d4›»
password: «Swordfish»
signingKey = decode("«‹b300›»")
PASSWORD := «‹W›‹d4›»
password	«‹W›‹d4›»
"password" : "«‹p20›»"
"Password"="«‹p12›»"
:password => "«‹p14›»"
password="«‹W›‹W›»"
password = "«‹W›{‹d3›}‹w›»"
password = "«‹W›[‹d3›]‹w›»"
password = "«‹w›<‹d3›>‹W›»"
password = "«My‹W›Password‹d2›»"
password = "«My‹W›Password»"
password = "«‹w›.‹w›.‹w›»"
password = "«‹W›Test‹W›»"
password = "«‹w›@‹w›.com‹d1›»"
password = "«i love my ‹w› ‹d4›»"
password = "«the ‹w› ‹w› ate a ‹w›»"
password = "«‹W›%s‹d4›»"
password = "«‹W›&&‹d4›»"
password = "«/‹a12›»"
password = "«‹w›密码‹d4›»"
DB_PASSWORD=«‹W›;‹d4›&x»
DB_PASSWORD=«‹a3›‹p20›»
db.password=«‹a3›‹p12›»
password: «‹a3›‹p12›»
DB_PASSWORD=«‹w›.‹w›»
DB_PASSWORD=«‹W›_‹W›»
DB_PASSWORD=«ADMIN_‹d4›_‹C4›»
secret_token: «‹d20›»
api_key: «‹L32›»
token = "«‹z24›»"
OPENWEATHER_KEY=«‹h32›»
SENTRY_AUTH=«‹h64›»
algoliaAdminKey: '«‹h32›»'
TWILIO_AUTH_TOKEN «‹h32›»
signingSecret: «‹h32›»,
WEBHOOK_SIGNATURE="«‹h64›»"
recovery_code = "«‹l5›-‹l5›-‹l5›»"
accessCode: "«‹a16›»"
x-amz-security-token:«‹b120›»
X-Vault-Token: «‹uuid›»
Authorization: Bearer «‹uuid›»
Authorization: ApiKey «‹b58›»==
Authorization: Bot «‹a24›.‹a6›.‹a27›»
"Authorization": "«‹a32›»"
.header("Authorization", "Bearer " + "«‹a32›»")
Cookie: PHPSESSID=«‹l26›»
Cookie: JSESSIONID=«‹C32›»; x=1
https://a.test/reset?token=«‹h16›»
https://a.test/a?user=b&pass=«‹w›‹d2›»#top
https://a.test/a?x=1&amp;apikey=«‹a16›»&amp;y=2
https://a.test/a;jsessionid=«‹C32›»?x=1
https://x-access-token:«‹a40›»@git.test/a.git
https://ann@corp.test:«‹W›‹d4›»@proxy:8080
smtp://ann%40a.test:«‹p4›‹a10›»@mail:587
sqlserver://db:1433;user=sa;password=«‹W›‹d4›»;encrypt=true
pg_dump --dbname=app --password «‹w›‹w›»
tool -password «‹w›‹w›»
tool /password:«‹W›‹d4›»
password: «Swordfish»
signingKey = decode("«‹b300›»")
tool --api-key «‹h32›»
ARG NPM_TOKEN=«‹uuid›»
ENV A=1 DB_PASS=«‹w›‹w›» B=2
RUN echo 'root:«‹w›‹w›»' | chpasswd
GRANT ALL ON *.* TO 'a'@'%' IDENTIFIED BY "«‹p12›»";
alter user app password '«‹w›‹w›»';
db.createUser({ user: "a", pwd: "«‹w›‹w›»" })
  ".dockerconfigjson": "«eyJhdXRocyI6‹a80›»"
`;

export const EVERYDAY_LOOK_ALIKES = cases`
const apiKey = import.meta.env.VITE_API_KEY;
String password = System.getenv("DB_PASSWORD");
let token = std::env::var("API_TOKEN")?;
password = settings.DB2_PASSWORD
secret = kwargs.pop("secret", None)
const secret = ´＄{prefix}-＄{id}´;
const token = cond ? a1 : b2;
private_key: Ed25519PrivateKey
token: OAuth2AccessToken
apiKey: API_KEY_V2,
password: password1,
secretAccessKey: s3SecretKey,
token = s3client
secret: k8sSecret
key = sha256sum
accessToken: auth0Token,
password: e2ePassword,
const tokenCount = 1234567;
token_type: Bearer
"token_endpoint_auth_method": "client_secret_basic"
grant_type=password&username=ann
type Password = string & { __brand: "Password" };
case "password": return "secure-text";
password ? "text" : "password"
isSecret ? "lock-closed" : "lock-open"
mode === "password" ? "current-password" : "one-time-code"
password = "REPLACE_ME"
password = "your_password"
password = "xxxxxxxx"
password = "[FILTERED]"
password: null
password: ""
api_key: "<YOUR_API_KEY>"
api_key = "INSERT_KEY_HERE"
AWS_SECRET_ACCESS_KEY=$AWS_SECRET
token: "$TOKEN"
password: "%env(DB_PASSWORD)%"
password: "@db.password@"
password: $(DB_PASSWORD)
password = "projects/app/secrets/db/versions/1"
secret_id = "prod/app/db-2"
secret: "prod/app/database"
SECRET_ARN=arn:aws:secretsmanager:us-east-1:123456789012:secret:db-‹a6›
Bearer ＄{accessToken2}
Authorization: Basic base64(user:pass)
WWW-Authenticate: Bearer realm="api", error="invalid_token"
Set-Cookie: session=; Max-Age=0
sha256 = "‹h64›"
checksum: ‹h32›
h1:‹b43›=
key_id = "‹h16›"
key_fingerprint = "SHA256:‹b43›"
trace_id=‹h32› span_id=‹h16›
{"kty":"RSA","n":"‹u342›","e":"AQAB"}
certificate-authority-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1J‹a200›
ssh_key = "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQ‹b300›"
uses: actions/checkout@‹h40›
pi_‹a24›
nonce="‹b22›=="
risk-assessment-framework-2024-v2
/assets/sk-‹h8›.chunk.js
ASIA_PACIFIC_REGION_ENDPOINT
ALTER USER app WITH PASSWORD %s
docker login -u ann --password-stdin
ssh -p 2222 host
Reset your password at any time.
invalid password for user ann42
password must be 8-64 characters
token expired at 2026-01-01T10:00:00Z
PASS src/auth/login2.test.ts
--- PASS: TestLogin2FA (0.01s)
`;
