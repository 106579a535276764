import { cases } from './random.ts';

/** Excerpts in the manner of real tools' files and output. */
export const IN_FILES = cases`
[default]⏎aws_access_key_id = AKIA«‹C16›»⏎aws_secret_access_key = «‹b40›»⏎aws_session_token = «‹b200›»
[client]⏎user=root⏎password=«‹w›‹w›»
[pypi]⏎username = ann⏎password = «‹W›‹W›‹W›»
spring:⏎  datasource:⏎    password: «‹W›‹W›»
spring.datasource.password=＄{DB_PW:«‹W›‹d3›»}
services:⏎  db:⏎    environment:⏎      - POSTGRES_PASSWORD=«‹w›‹w›»
MYSQL_ROOT_PASSWORD: «‹w›_‹w›_‹w›»
users:⏎- name: admin⏎  user:⏎    client-key-data: «LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQo‹a201›»
kubeadm join 10.0.0.1:6443 --token «‹l6›.‹l16›»
kubectl create secret generic db --from-literal=conn=«‹W›‹d4›»
helm install app --set auth.rootPassword=«‹W›‹d4›»,replicas=2
aws configure set aws_secret_access_key «‹b40›»
gh secret set DEPLOY --body "«‹a32›»"
az login --service-principal -u app -p «‹u34›» --tenant t
vault login «‹a24›»
net use Z: \\srv\share /user:corp\ann «‹W›‹d4›!»
wget --http-password=«‹w›‹d3›» https://a.test
java -Djavax.net.ssl.keyStorePassword=«‹w›‹w›» -jar a.jar
$env:API_TOKEN = '«‹a30›»'
ngrok config add-authtoken «‹a27›_‹a21›»
SECRET_KEY = 'django-insecure-«‹p50›»'
define( 'AUTH_SALT', '«‹a4›‹p60›»' );
APP_KEY=base64:«‹b43›»=
app.use(session({ secret: '«‹w› ‹w›»', resave: false }))
jwt.sign(payload, "«‹W›‹W›‹d4›»", { expiresIn: "1h" })
crypto.createHmac('sha256', '«‹a24›»')
new AWS.Credentials("AKIA«‹C16›»", "«‹b40›»")
client = OpenAI(api_key="«‹a40›»")
req.SetBasicAuth("ann", "«‹W›‹d3›»")
req.Header.Set("X-Auth-Token", "«‹h32›»")
props.put("sasl.jaas.config", "PlainLoginModule required username=\"a\" password=\"«‹a20›»\";");
storePassword '«‹w›‹w›»'
val apiSecret: String by lazy { "«‹a32›»" }
NSString *const kApiKey = @"«‹a32›»";
string ConnPwd = @"«‹W›\‹d4›»";
config :app, secret_key_base: "«‹b64›»"
{:password "«‹W›‹d3›»"}
(setq api-token "«‹a24›»")
ENV['SMTP_PASSWORD'] ||= '«‹w›‹d4›»'
user, password = "ann", "«‹W›‹d4›»"
password = "«it's‹W›‹d3›»"
PASSWORD='«‹W›"‹d4›x»'
password: «!‹W›‹d4›»
DB_PASS=«$‹W›‹d4›!»
DB_PASS=«‹W›‹d4›(x)»
password = "«‹d8›»"
password: "«Pässwörd‹d4›»"
password = "«‹W› ‹W› ‹d2›!»"
SMTP_PASS="«‹L4› ‹L4› ‹L4› ‹L4›»"
<server><id>a</id><password>«‹w›‹w›»</password></server>
<user username="admin" password="«‹w›‹w›»" roles="manager"/>
<wsse:Password Type="http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-username-token-profile-1.0#PasswordText">«‹W›‹d4›»</wsse:Password>
<key>APIKey</key>⏎<string>«‹a32›»</string>
<string name="maps_api_key" translatable="false">«‹a32›»</string>
<meta-data android:name="com.vendor.API_KEY"⏎    android:value="«‹h32›»" />
<machineKey validationKey="«‹C64›»" decryptionKey="«‹C48›»" />
<input type="hidden" name="csrf_token" value="«‹a40›»">
INSERT INTO users (name, password) VALUES ('ann', '«‹W›‹d4›»');
UPDATE users SET password = '«‹w›‹d4›»' WHERE id = 1;
name,email,password⏎ann,a@a.test,«‹W›‹d4›»⏎bob,b@a.test,«‹w›‹d3›»
| User | Password |⏎|---|---|⏎| ann | «‹W›‹d4›!» |
host=db port=5432 user=app password=«‹w›‹w›» sslmode=require
"Password=«‹w›‹w›»;Server=db"
Data Source=db;Password={«‹W›;‹d4›»};
cache.test:6380,password=«‹b43›»=,ssl=True
AUTH «‹W›‹d4›»
ftp://ann:«‹d4›/‹a10›»@files.test
snmp-server community «‹a10›» RO
network={⏎  ssid="home"⏎  psk="«‹w›‹w›»"⏎}
otpauth://totp/App:ann?secret=«‹C32›»&issuer=App
proxy_set_header X-Api-Key «‹a32›»;
> Proxy-Authorization: Basic «‹a22›»==
Authorization: AWS AKIA«‹C16›»:«‹b27›»=
Authorization: Token token="«‹a20›»"
Ocp-Apim-Subscription-Key: «‹h32›»
{'Cookie': 'a=1; _app_session=«‹a40›»'}
Using generated security password: «‹uuid›»
A temporary password is generated for root@localhost: «‹a4›‹p7›‹a1›»
Unseal Key 1: «‹b44›»
Login with admin / «‹W›‹d4›!»
User{name='ann', password='«‹w›‹w›»'}
{Username:ann Password:«‹W›‹d3›» Host:db}
username=ann&password=«‹W›%21‹d3›»&submit=1
PRIVATE_KEY=0x«‹h64›»
MNEMONIC="«‹w› ‹w› ‹w› ‹w› ‹w› ‹w› ‹w› ‹w› ‹w› ‹w› ‹w› ‹w›»"
AppSecret（«‹h32›»）
账号：admin 密码：«‹w›‹w›»
`;

export const LOOK_ALIKES_IN_FILES = cases`
password = forms.CharField(widget=forms.PasswordInput)
Password string ´json:"password,omitempty" db:"password_hash"´
pub password: Secret<String>,
password: z.string().min(8).max(128),
    password: hashed
password = getpass()
    self.token = token or self.default_token2
secret: isProd ? prodSecret : devSecret,
const token = header?.split(' ')[1];
token := r.Header.Get("Authorization")[7:]
password = var.db_password
password = random_password.db.result
secret = data.vault_generic_secret.s3.data["key"]
password: *default_password
existingSecret: postgres-auth
imagePullSecrets:⏎  - name: regcred-2
secret: my-app-tls
passwordKey: postgres-password
--password-file /etc/app/pw
--token TOKEN   the token to use
--password <value>
-p, --password string   Password for the registry
parser.add_argument("--password", help="The password")
@param password the user's password
:param token: OAuth2 token
Token: expired
password: too-short
"forgotPassword": "Forgot password?"
"password": "Mot de passe"
"passwordStrength": "Very strong password"
PASSWORD_INVALID = "E1042"
TOKEN_EXPIRED = 'ERR_TOKEN_EXPIRED_401'
token: 'keyword.operator.h1'
{ token: "--color-gray-100" }
key: 'ArrowLeft'
s3Key = "uploads/2026/‹h32›.png"
KMS_KEY=arn:aws:kms:us-east-1:123456789012:key/‹uuid›
GPG_KEY=‹h40›
api_key = "test"
api_key="sk-..."
token = "xoxb-your-bot-token"
password = "{password}"
password: "#{ENV['PW']}"
$password = $_POST['password'];
SELECT * FROM users WHERE password = :password AND token = $1
mysql -u root -p"$MYSQL_ROOT_PASSWORD"
curl -u "$USER:$TOKEN" https://a.test
curl -u user:pass https://a.test
mongodb://<user>:<password>@host/db
http://localhost:3000/@vite/client
https://cdn.test/npm/pkg@1.2.3/a.js
passed = 1234567
first_pass = compute2(x)
author = "ann1984"
keywords = "a1b2c3d4e5f6a7b8"
session_id = "‹uuid›"
ETag: "‹h32›"
client_id = "‹a32›"
password_changed_at = "2026-01-01T10:00:00Z"
private_key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
auth_token = b64encode(f"AWS:{password}")
def exchange(key: X25519PrivateKey | X448PrivateKey):
app/models.py,sha256=r8_‹u40›,14949
You may pass *None* to force a password change**
"ClientRequestToken": "‹uuid›"
tokenLifetime = "3600s"
if (key.startsWith("-----BEGIN PRIVATE KEY-----")) {⏎  return decodeSubjectPrivateKeyInfo(key);⏎}
`;
