import { cases } from './random.ts';

/** What `«P»` and `«K»` stand for below: passwords as people and generators make them, and keys. */
export const PLACED_VALUES = {
  P: `‹W›‹d4›! ‹W›@‹d4› ‹W›#‹W›‹d2› ‹W›‹W›‹d2› ‹w›‹d4› ‹w›-‹w›-‹w›-‹d2› Tr0ub4‹w›&3 P@ss‹w›‹d2› ‹a16› ‹a24›
    ‹a3›#‹a4›$‹a4›!7 ‹a2›‹p14›‹a1›`.split(/\s+/),
  K: '‹h32› ‹h40› ‹h64› ‹a20› ‹a32› ‹a40› ‹b43›= ‹u40› ‹uuid› ‹l32›'.split(' '),
};

const withPaths = (rows: string[]) =>
  rows.map((row) => ({ path: row.split('¦')[0].trim(), template: row.split('¦ ')[1] }));

/** Where secrets stand in configs, code, commands and logs. Each case starts with its file's name. */
export const PLACEMENTS = withPaths(cases`
template.yaml ¦ Parameters:⏎  DBPassword:⏎    Type: String⏎    NoEcho: true⏎    Description: The database admin account⏎    Default: «P»
template.json ¦ "MasterUserPassword": {⏎  "NoEcho": "true",⏎  "Default": "«P»",⏎  "Type": "String"⏎}
azuredeploy.parameters.json ¦ "parameters": {⏎  "adminPassword": {⏎    "value": "«P»"⏎  }⏎}
azuredeploy.json ¦ "sqlAdminPassword": { "type": "securestring", "metadata": { "description": "Admin" }, "defaultValue": "«P»" }
ssm.tf ¦ resource "aws_ssm_parameter" "db" {⏎  name  = "/prod/db/password"⏎  type  = "SecureString"⏎  value = "«P»"⏎}
sm.tf ¦ resource "aws_secretsmanager_secret_version" "stripe" {⏎  secret_id     = aws_secretsmanager_secret.stripe.id⏎  secret_string = "«K»"⏎}
gh.tf ¦ resource "github_actions_secret" "deploy" {⏎  repository      = "app"⏎  secret_name     = "DEPLOY"⏎  plaintext_value = "«K»"⏎}
helm.tf ¦ set {⏎  name  = "auth.postgresPassword"⏎  value = "«P»"⏎}
dev.postman_environment.json ¦ {⏎  "key": "apiKey",⏎  "type": "secret",⏎  "enabled": true,⏎  "value": "«K»"⏎}
api.postman_collection.json ¦ "auth": {⏎ "type": "basic",⏎ "basic": [⏎  { "value": "«P»", "key": "password", "type": "string" }⏎ ]⏎}
insomnia.json ¦ {"id":"pair_1","value":"«K»","description":"","name":"X-Api-Key"}
task-definition.json ¦ "environment": [⏎  {⏎    "value": "«P»",⏎    "name": "DB_PASSWORD"⏎  }⏎]
app.json ¦ "env": {⏎  "SESSION_SECRET": {⏎    "description": "Signs cookies",⏎    "value": "«K»"⏎  }⏎}
render.yaml ¦ envVars:⏎  - key: SMTP_PASSWORD⏎    sync: false⏎    value: «P»
action.yml ¦ inputs:⏎  api-token:⏎    description: Token for the service⏎    required: false⏎    default: «K»
pipeline.yaml ¦ params:⏎  - default: «P»⏎    type: string⏎    name: registry-password
hdfs-site.xml ¦ <property>⏎  <name>javax.jdo.option.ConnectionPassword</name>⏎  <description>For the metastore</description>⏎  <value>«P»</value>⏎</property>
plan.jmx ¦ <stringProp name="Argument.name">password</stringProp>⏎<stringProp name="Argument.value">«P»</stringProp>
workspace.xml ¦ <env name="DB_PASS" value="«P»" />
stack.ts ¦ new ssm.StringParameter(this, 'ApiToken', {⏎  parameterName: '/app/api-token',⏎  stringValue: '«K»',⏎});
deploy.py ¦ ssm.put_parameter(Name="/prod/db/password", Type="SecureString", Value="«P»")
pod.go ¦ corev1.EnvVar{Name: "REDIS_PASSWORD", Value: "«P»"},
eb.config ¦ option_settings:⏎  - namespace: aws:elasticbeanstalk:application:environment⏎    option_name: API_SECRET⏎    value: «K»
realm.json ¦ "credentials": [ { "type": "password", "value": "«P»", "temporary": false } ]
db.js ¦ const sequelize = new Sequelize('shop', 'shop_user', '«P»', { host: 'localhost', dialect: 'postgres' });
crypto.py ¦ f = Fernet(b"«‹u43›»=")
login.cy.js ¦ cy.get('#password').type('«P»');
LoginTest.java ¦ driver.findElement(By.id("password")).sendKeys("«P»");
login_spec.rb ¦ fill_in 'Password', with: '«P»'
login.robot ¦     Input Password    id=pass    «P»
login.feature ¦     When I log in as "ann" with password "«P»"
train.sh ¦ wandb login «‹h40›»
ci.sh ¦ mvn sonar:sonar -Dsonar.host.url=https://sonar.test -Dsonar.login=«‹h40›»
mail.py ¦ server.login("alerts@acme.test", "«P»")
mail.py ¦ smtp.login(sender, "«‹L4› ‹L4› ‹L4› ‹L4›»")
db.py ¦ conn = MySQLdb.connect("db.internal", "root", "«P»", "shop")
db.py ¦ conn = cx_Oracle.connect("scott", "«P»", "db/orcl")
sms.py ¦ client = Client("AC‹h32›", "«‹h32›»")
tw.py ¦ auth = tweepy.OAuthHandler("«‹a25›»", "«‹a50›»")
app.js ¦ app.use(cookieParser('«P»'));
auth.js ¦ const hash = await bcrypt.hash('«P»', 10);
enc.js ¦ const cipher = crypto.createCipheriv('aes-256-cbc', '«‹a32›»', iv);
Enc.java ¦ SecretKeySpec spec = new SecretKeySpec("«‹a16›»".getBytes(UTF_8), "AES");
Jwt.java ¦ Jwts.builder().setSubject(name).signWith(SignatureAlgorithm.HS512, "«K»").compact();
Cert.cs ¦ var cert = new X509Certificate2("signing.pfx", "«P»");
mail.go ¦ d := gomail.NewDialer("smtp.acme.test", 587, "bot", "«P»")
jwt.go ¦ signed, err := t.SignedString([]byte("«P»"))
jwt.rs ¦ encode(&Header::default(), &claims, &EncodingKey::from_secret(b"«K»"))?
wifi.ino ¦ WiFi.begin("HomeNet", "«P»");
mqtt.cpp ¦ if (client.connect("sensor-1", "mqtt", "«P»")) {
App.swift ¦ Purchases.configure(withAPIKey: "«K»")
App.swift ¦ Amplitude.instance().initializeApiKey("«‹h32›»")
main.dart ¦ final key = encrypt.Key.fromUtf8('«‹a32›»');
users.py ¦ User.objects.create_superuser("admin", "admin@acme.test", "«P»")
users.py ¦ user.set_password("«P»")
wallet.js ¦ const wallet = new ethers.Wallet("0x«‹h64›»", provider);
api.rb ¦ req.basic_auth 'deploy', '«P»'
api.R ¦ httr::GET(url, authenticate("analyst", "«P»"))
zip.py ¦ archive.extractall(pwd=b"«P»")
sftp.java ¦ Session s = jsch.getSession("deploy", host, 22);⏎s.setPassword("«P»");
check.js ¦ if (req.headers['x-admin'] === '«K»') return next();
check.py ¦ if user == "admin" and pw == "«P»":
users.js ¦ app.use(basicAuth({ users: { admin: '«P»' } }));
b64.js ¦ headers.Authorization = 'Basic ' + btoa('svc:«P»');
setup.sh ¦ echo "deploy:«P»" | chpasswd
setup.sh ¦ mc alias set prod https://s3.acme.test minioadmin «K»
setup.sh ¦ mosquitto_passwd -b /etc/mosquitto/passwd sensor «P»
setup.sh ¦ doctl auth init -t «‹h64›»
setup.sh ¦ wpa_passphrase Office «P» > wpa.conf
setup.sh ¦ mysqladmin -u root password '«P»'
setup.sh ¦ vault kv put secret/db user=app pw=«P»
setup.sh ¦ aws ssm put-parameter --name /prod/db/password --type SecureString --value '«P»'
setup.sh ¦ snyk auth «‹uuid›»
setup.sh ¦ influx -username admin -password «P» -execute 'show databases'
setup.sh ¦ cqlsh db -u cassandra -p «P»
setup.sh ¦ oc login https://api.acme.test:6443 -u dev -p «P»
setup.sh ¦ snmpwalk -v3 -l authPriv -u monitor -a SHA -A «P» -x AES -X «P» 10.0.0.1
setup.sh ¦ sudo -S apt-get update <<< "«P»"
setup.sh ¦ mount -t cifs //nas/share /mnt -o user=backup,pass=«P»,vers=3.0
setup.sh ¦ git config --global url."https://oauth2:«K»@git.acme.test".insteadOf https://git.acme.test
setup.bat ¦ net user svc_backup «P» /add
sign.bat ¦ signtool sign /f cert.pfx /p «P» app.exe
setup.ps1 ¦ $secure = "«P»" | ConvertTo-SecureString -AsPlainText -Force
login.exp ¦ expect "assword:"⏎send "«P»\r"
Dockerfile ¦ RUN echo 'root:«P»' | chpasswd
docker-compose.yml ¦     command: redis-server --appendonly yes --requirepass «P»
docker-compose.yml ¦     environment:⏎      NEO4J_AUTH: neo4j/«P»
docker-compose.yml ¦     command: sftpuser:«P»:1001
application.properties ¦ spring.mail.password=«‹L4› ‹L4› ‹L4› ‹L4›»
application.yml ¦   mail:⏎    username: bot@acme.test⏎    password: «‹L4› ‹L4› ‹L4› ‹L4›»
app.ini ¦ [smtp]⏎pass = «‹w› ‹w› ‹w› ‹w›»
gradle.properties ¦ signing.password=«P»⏎ossrhUsername=ann
sonar-project.properties ¦ sonar.projectKey=shop⏎sonar.login=«‹h40›»
users.acl ¦ user default off⏎user worker on >«P» ~jobs:* +@all
userlist.txt ¦ "app" "«P»"⏎"readonly" "«P»"
sasl_passwd ¦ [smtp.acme.test]:587 relay@acme.test:«P»
ipsec.secrets ¦ 10.0.0.1 10.0.0.2 : PSK "«P»"
users.properties ¦ admin=«P»,ROLE_ADMIN,enabled
jmxremote.password ¦ monitorRole «P»⏎controlRole «P»
auth.txt ¦ vpnuser⏎«P»
accounts.txt ¦ ann@acme.test:«P»⏎bob@acme.test:«P»
.passwd-s3fs ¦ media:‹C20›:«‹b40›»
haproxy.cfg ¦     stats auth admin:«P»
haproxy.cfg ¦ userlist ops⏎    user ann insecure-password «P»
ssmtp.conf ¦ AuthUser=bot@acme.test⏎AuthPass=«P»
router.cfg ¦ tacacs-server key «P»
consul.hcl ¦ datacenter = "dc1"⏎encrypt = "«‹b43›»="
shiro.ini ¦ [users]⏎root = «P», admin
nginx.conf ¦     if ($http_x_internal != "«K»") { return 403; }
ks.cfg ¦ rootpw --plaintext «P»
values.yaml ¦ datadog:⏎  site: datadoghq.eu⏎  appKey: «‹h40›»
.env.example ¦ MAILER_DSN=smtp://bot:«‹a16›»@mail.acme.test:587
settings.py ¦ RECAPTCHA_PRIVATE = "«‹u40›»"
settings.py ¦ OPENWEATHER = "«‹h32›»"  # API key from the dashboard
config.php ¦ $db = array('localhost', 'shop', '«P»', 'shop');
config.rb ¦ config.pepper = '«‹h128›»'
build.gradle ¦ buildConfigField "String", "API_KEY", "\"«K»\""
Jenkinsfile ¦ parameters { password(name: 'DB', defaultValue: '«P»', description: 'Database') }
seed.sql ¦ EXEC sp_addlinkedsrvlogin 'REMOTE', 'false', NULL, 'sa', '«P»';
seed.sql ¦ CREATE DATABASE SCOPED CREDENTIAL blob WITH IDENTITY = 'acme', SECRET = '«K»';
init.js ¦ db.auth('root', '«P»')
api.http ¦ @adminPass = «P»⏎⏎GET {{host}}/users
README.md ¦ Log in as ´admin´ / ´«P»´.
NOTES.md ¦ Your API key is:⏎⏎    «K»
index.html ¦ <script src="https://cdn.acme.test/sdk.js" data-api-key="«K»"></script>
app.log ¦ Parameters: {"user"=>{"email"=>"ann@acme.test", "password"=>"«P»"}}
app.log ¦ send: b'AUTH PLAIN «‹a40›»==\r\n'
app.log ¦ openai.AuthenticationError: Incorrect API key provided: «K».
app.log ¦ Please use the following password to proceed to installation:⏎⏎«‹h32›»
app.log ¦ Password for the elastic user (reset with bin/elasticsearch-reset-password):⏎  «‹a20›»
app.log ¦ headers=[(b'host', b'api.acme.test'), (b'x-api-key', b'«K»')]
app.log ¦ Config(host=db, user=app, pass=«P», pool=5)
app.log ¦ args: ("svc_report", "«P»") kwargs: {}
 ¦ I tried ssh deploy@10.0.0.5 with «P» and it says permission denied
main.bicep ¦ @secure()⏎param adminPassword string = '«P»'
kv.tf ¦ resource "azurerm_key_vault_secret" "sendgrid" {⏎  name         = "sendgrid"⏎  value        = "«K»"⏎  key_vault_id = azurerm_key_vault.main.id⏎}
gcp.tf ¦ resource "google_secret_manager_secret_version" "v" {⏎  secret      = google_secret_manager_secret.db.id⏎  secret_data = "«P»"⏎}
.gitlab-ci.yml ¦ variables:⏎  DEPLOY_PASSWORD:⏎    description: "Used by the deploy job"⏎    value: "«P»"
web.config ¦ <add value="«K»" key="Mailgun:ApiKey" />
beans.xml ¦ <property name="password">⏎  <value>«P»</value>⏎</property>
web.xml ¦ <context-param>⏎  <param-name>db.password</param-name>⏎  <param-value>«P»</param-value>⏎</context-param>
app.settings ¦ <setting name="SmtpPassword" serializeAs="String">⏎  <value>«P»</value>⏎</setting>
config.js ¦ password: {⏎  doc: 'Database password',⏎  format: String,⏎  default: '«P»',⏎  env: 'DB_PW'⏎}
patch.yaml ¦ - op: replace⏎  path: /spec/auth/password⏎  value: «P»
login.spec.ts ¦ await page.getByLabel('Password').fill('«P»');
login.spec.ts ¦ await page.fill('input[name="pwd"]', '«P»');
test_login.py ¦ driver.find_element(By.NAME, "passwd").send_keys("«P»")
Db.java ¦ Connection c = DriverManager.getConnection("jdbc:mysql://db:3306/app", "app", "«P»");
ftp.py ¦ ftp = ftplib.FTP("files.acme.test", "deploy", "«P»")
neo.py ¦ driver = GraphDatabase.driver(uri, auth=("neo4j", "«P»"))
ldap.py ¦ conn.simple_bind_s("cn=admin,dc=acme,dc=test", "«P»")
maps.py ¦ gmaps = OpenCageGeocode("«‹h32›»")
news.js ¦ const newsapi = new NewsAPI('«‹h32›»');
search.js ¦ const client = algoliasearch('‹C10›', '«‹h32›»');
cohere.py ¦ co = cohere.Client('«‹a40›»')
track.js ¦ mixpanel.init("«‹h32›»");
enc.js ¦ const bytes = CryptoJS.AES.decrypt(data, '«P»');
Jwt.kt ¦ val algorithm = Algorithm.HMAC256("«P»")
Ks.java ¦ keyStore.load(in, "«P»".toCharArray());
Startup.cs ¦ var key = new SymmetricSecurityKey(Encoding.UTF8.GetBytes("«K»"));
Mail.cs ¦ client.Credentials = new NetworkCredential("noreply@acme.test", "«P»");
Seed.cs ¦ await userManager.CreateAsync(admin, "«P»");
store.go ¦ var store = sessions.NewCookieStore([]byte("«K»"))
mail.go ¦ auth := smtp.PlainAuth("", "bot@acme.test", "«P»", "smtp.acme.test")
s3.go ¦ creds := credentials.NewStaticV4("minio", "«K»", "")
ssh.go ¦ Auth: []ssh.AuthMethod{ssh.Password("«P»")},
main.rs ¦ let creds = Credentials::new("bot".to_owned(), "«P»".to_owned());
db.php ¦ $pdo = new PDO('mysql:host=localhost;dbname=shop', 'shop', '«P»', $options);
db.php ¦ $link = ftp_login($conn, "web", "«P»");
seed.php ¦ 'password' => Hash::make('«P»'),
db.pl ¦ my $dbh = DBI->connect("dbi:Pg:dbname=app", "app", "«P»", { RaiseError => 1 });
db.c ¦ mysql_real_connect(con, "localhost", "root", "«P»", "testdb", 0, NULL, 0);
totp.py ¦ totp = pyotp.TOTP("«‹C32›»")
repo.ex ¦ Plug.BasicAuth.basic_auth(conn, username: "ops", password: "«P»")
db.js ¦ const pool = connect(⏎  'db.internal',⏎  'reporting',⏎  '«P»',⏎);
spark.py ¦ spark.conf.set("fs.azure.account.key.acme.blob.core.windows.net", "«‹b86›»==")
os.py ¦ os.environ["MLFLOW_TRACKING_PASSWORD"] = "«P»"
hook.py ¦ sig = hmac.new(b"«K»", body, hashlib.sha256).hexdigest()
users.py ¦ USERS = {⏎    "ann": "«P»",⏎    "bob": "«P»",⏎}
accounts.py ¦ ACCOUNTS = [("ann@acme.test", "«P»"), ("bob@acme.test", "«P»")]
setup.sh ¦ nmcli dev wifi connect Office password «P»
setup.sh ¦ az keyvault secret set --vault-name prod --name smtp --value "«P»"
setup.sh ¦ heroku config:set MAILER_AUTH=«K» -a shop
setup.sh ¦ dotnet user-secrets set "Smtp:Pass" "«P»"
setup.sh ¦ dotnet nuget push app.nupkg -k «K» -s https://nuget.acme.test
setup.sh ¦ bash <(curl -s https://codecov.io/bash) -t «‹uuid›»
setup.sh ¦ cf auth deployer «P»
setup.sh ¦ lftp -u web,«P» sftp://files.acme.test
setup.sh ¦ xfreerdp /u:admin /p:«P» /v:10.0.0.4
setup.sh ¦ security unlock-keychain -p «P» build.keychain
setup.sh ¦ gpg --batch --passphrase «P» -d backup.gpg
setup.sh ¦ gitlab-runner register --url https://git.acme.test -r «‹a20›»
docker-compose.yml ¦     healthcheck:⏎      test: ["CMD", "mysqladmin", "ping", "-uroot", "-p«P»"]
docker-compose.yml ¦       - ME_CONFIG_BASICAUTH=admin:«P»
redis.conf ¦ user app on +@read ~* >«K»
chap-secrets ¦ # client server secret IP⏎ann l2tpd «P» *
rsyncd.secrets ¦ backup:«P»
keepalived.conf ¦     authentication {⏎        auth_type PASS⏎        auth_pass «P»⏎    }
kafka_jaas.conf ¦ KafkaServer {⏎  org.apache.kafka.common.security.plain.PlainLoginModule required⏎  user_admin="«P»"⏎  user_alice="«P»";⏎};
router.cfg ¦ username admin privilege 15 secret 0 «P»
clients.conf ¦ client lan {⏎  ipaddr = 10.0.0.0/24⏎  secret = «P»⏎}
users ¦ bob Cleartext-Password := "«P»"
named.conf ¦ key "rndc-key" {⏎  algorithm hmac-sha256;⏎  secret "«‹b43›»=";⏎};
turnserver.conf ¦ user=webrtc:«P»
inventory.ini ¦ web1 ansible_host=10.0.0.5 ansible_user=ops ansible_become_pass=«P»
preseed.cfg ¦ d-i passwd/root-password password «P»
cloud-init.yaml ¦ chpasswd:⏎  list: |⏎    ubuntu:«P»⏎  expire: false
config.toml ¦ [[users]]⏎name = "ann"⏎pw = "«P»"
config.yaml ¦ pushover:⏎  user: «‹l30›»⏎  token: «‹l30›»
config.yaml ¦ database:⏎  dsn: app/«P»@db.acme.test:1521/orcl
config.json ¦ { "login": { "ann@acme.test": "«P»" } }
config.json ¦ "Jwt": { "Key": "«P»", "Issuer": "shop" }
config.json ¦ { "server": "0.0.0.0", "clients": [{ "user": "ann", "auth": "«P»" }] }
settings.py ¦ CLOUDINARY = "cloudinary://‹d15›:«‹a27›»@acme"
build.sbt ¦ credentials += Credentials("Nexus", "nexus.acme.test", "deploy", "«P»")
Makefile ¦ migrate:⏎	PGPASSWORD=«P» psql -h db -U app -f schema.sql
seed.sql ¦ INSERT INTO users VALUES (1, 'admin', '«P»', 'admin@acme.test');
seed.sql ¦ SELECT pgp_sym_encrypt(card, '«P»') FROM payments;
seed.sql ¦ CREATE USER MAPPING FOR app SERVER remote OPTIONS (user 'app', password '«P»');
README.md ¦ | Staging | ann@acme.test | «P» |
README.md ¦ - Username: demo⏎- Pass: «P»
NOTES.md ¦ The grafana login is ops and «P», ask before you change it.
app.js ¦ // staging account: qa@acme.test / «P»
app.py ¦ # old key, keep until the rollout: «K»
login.html ¦ <input type="password" id="login" class="field" value="«P»">
app.log ¦ 2027-01-02 10:00:01 DEBUG Connecting to db.internal as app with password «P»
app.log ¦ 2027-01-02 10:00:01 WARN login failed for ann@acme.test using '«P»'
app.log ¦ DEBUG c.a.UserMapper.login - ==> Parameters: ann(String), «P»(String)
app.log ¦ > USER deploy⏎< 331 Please specify the password.⏎> PASS «P»
app.log ¦ Error: invalid token «K» for tenant acme
app.log ¦ GET /reset/«‹a40›» 200 12ms - password reset link opened
app.log ¦ Root Token: «‹a24›»
app.log ¦ Command '['mysqldump', '-u', 'root', '--password=«P»', 'shop']' returned non-zero exit status 2.
app.log ¦     self = <Client>, user = 'ann', pwd = '«P»'
app.log ¦ + curl -s -H 'X-Vault-Token: «K»' https://vault.acme.test/v1/kv
 ¦ my key is «K» and the API answers 401
 ¦ Rotate the SMTP password from «P» to «P»
serverless.yml ¦ provider:⏎  environment:⏎    STRIPE_WEBHOOK: «K»
pulumi.ts ¦ const db = new aws.rds.Instance("db", { engine: "postgres", username: "app", password: pulumi.secret("«P»") });
cdk.py ¦ credentials=rds.Credentials.from_password("app", SecretValue.unsafe_plain_text("«P»")),
variables.tf ¦ variable "vault_unseal" {⏎  sensitive = true⏎  default   = "«K»"⏎}
terraform.tfvars ¦ rds_master_pw = "«P»"
packer.json ¦ "builders": [{ "type": "vsphere-iso", "winrm_password": "«P»" }]
nomad.hcl ¦ env {⏎  BROKER_URL = "amqp://jobs:«‹a20›»@mq:5672"⏎}
playbook.yml ¦ - name: Create the user⏎  mysql_user:⏎    name: shop⏎    login_password: "«P»"
playbook.yml ¦ - shell: echo "«P»" | kinit admin
vars.yml ¦ grafana_security:⏎  admin_user: admin⏎  admin_password: «P»
azure-pipelines.yml ¦ variables:⏎- name: sqlPassword⏎  value: '«P»'
bitbucket-pipelines.yml ¦           - git ftp push --user deploy --passwd «P» ftp://files.acme.test
.travis.yml ¦ after_success:⏎  - docker login -u ci -p "«P»"
config.yml ¦ jobs:⏎  build:⏎    environment:⏎      CC_TEST_REPORTER_TOKEN: «‹h64›»
deploy.yml ¦       - run: npx vercel --prod --token «‹a24›»
deploy.yml ¦         with:⏎          server: ftp.acme.test⏎          username: web⏎          password: «P»
cloudformation.yml ¦       Environment:⏎        - Value: «P»⏎          Name: MAIL_PASSWORD
params.json ¦ [{ "ParameterValue": "«P»", "ParameterKey": "DatabasePassword" }]
logicapp.json ¦ "sendgridApiKey": {⏎  "type": "SecureString",⏎  "value": "«K»"⏎}
appsettings.json ¦ "ConnectionStrings": { "Default": "Host=db;Database=shop;Username=app;Password=«‹W›‹d4›!»" }
appsettings.json ¦ "Twilio": { "Sid": "AC‹h32›", "AuthToken": "«‹h32›»" }
launch.json ¦ "args": ["--db-pass", "«P»", "--verbose"]
mcp.json ¦ "env": { "BRAVE_API_KEY": "«K»" }
thunder-env.json ¦ { "name": "bearer", "value": "«K»" }
login.bru ¦ auth:basic {⏎  username: ann⏎  password: «P»⏎}
grafana.ini ¦ [auth.github]⏎client_secret = «‹h40›»
prometheus.yml ¦     basic_auth:⏎      username: scrape⏎      password: «P»
logstash.conf ¦     elasticsearch { hosts => ["es:9200"] user => "elastic" password => "«P»" }
fluent.conf ¦   <security>⏎    shared_key «P»⏎  </security>
telegraf.conf ¦   servers = ["monitor:«‹W›‹d4›»@tcp(127.0.0.1:3306)/"]
mosquitto.conf ¦ remote_username bridge⏎remote_password «P»
slapd.ldif ¦ dn: uid=ann,ou=people,dc=acme⏎userPassword: «P»
msmtprc ¦ account default⏎user bot@acme.test⏎password «P»
muttrc ¦ set imap_pass = "«P»"
fstab ¦ //nas/media /mnt cifs username=ann,password=«‹W›‹d4›!»,uid=1000 0 0
crontab ¦ 0 3 * * * mongodump --host db -u backup -p «P» --out /backup
hostapd.conf ¦ ssid=Office⏎wpa_passphrase=«P»
wg0.conf ¦ PresharedKey = «‹b43›»=
app.service ¦ Environment="ADMIN_TOKEN=«K»"
Caddyfile ¦     tls {⏎        dns cloudflare «‹u40›»⏎    }
squid.conf ¦ cache_peer proxy.acme.test parent 3128 0 login=web:«P»
frr.conf ¦  neighbor 10.0.0.2 password «P»
sip.conf ¦ register => 1001:«‹W›‹d4›»@sip.acme.test
unattend.xml ¦ <AdministratorPassword>⏎  <Value>«P»</Value>⏎  <PlainText>true</PlainText>⏎</AdministratorPassword>
nuget.config ¦ <add key="ClearTextPassword" value="«P»" />
persistence.xml ¦ <property value="«P»" name="jakarta.persistence.jdbc.password"/>
sitemanager.xml ¦ <User>web</User>⏎<Pass>«P»</Pass>
local.properties ¦ MAPS_SDK=«‹a39›»⏎RELEASE_KEY_ALIAS=upload
keystore.properties ¦ storePassword=«P»
mail.properties ¦ mail.smtp.password = «‹L4› ‹L4› ‹L4› ‹L4›»
Fastfile ¦     import_certificate(certificate_path: "dist.p12", certificate_password: "«P»")
build.gradle.kts ¦     credentials { username = "ci"; password = "«P»" }
pg.js ¦ const client = await pg.connect('postgres://app:«‹a16›»@db/shop');
redis.js ¦ client.auth('«P»');
mail.js ¦ sgMail.setApiKey('«K»');
pay.js ¦ const gateway = require('paystack')('«‹a40›»');
fb.js ¦ await signInWithEmailAndPassword(auth, 'qa@acme.test', '«P»');
e2e.spec.js ¦ await element(by.id('passwordInput')).typeText('«P»');
form.test.tsx ¦ await userEvent.type(screen.getByLabelText(/password/i), '«P»');
pptr.js ¦ await page.authenticate({ username: 'proxy', password: '«P»' });
jose.ts ¦ const secret = new TextEncoder().encode('«K»');
Login.jsx ¦       <p>Demo login: demo@acme.test / «‹W›‹d4›!»</p>
app.py ¦ app.config.from_mapping(SECRET_KEY="«K»")
signer.py ¦ s = URLSafeTimedSerializer("«K»")
imap.py ¦ with MailBox("imap.acme.test").login("inbox@acme.test", "«P»") as box:
ssh.py ¦ ssh.connect("10.0.0.7", 22, "deploy", "«P»")
mq.py ¦ creds = pika.PlainCredentials("worker", "«P»")
jira.py ¦ jira = JIRA(server, basic_auth=("bot@acme.test", "«‹a24›»"))
aes.py ¦ cipher = AES.new(b"«‹a16›»", AES.MODE_GCM)
bot.py ¦ bot = Binance("«‹a64›»", "«‹a64›»")
fred.py ¦ fred = Fred("«‹h32›»")
hub.py ¦ dbutils.widgets.text("token", "«K»")
pdf.py ¦ writer.encrypt("«P»")
Mail.java ¦ return new PasswordAuthentication("bot@acme.test", "«P»");
Sec.java ¦ auth.inMemoryAuthentication().withUser("admin").password(encoder.encode("«P»")).roles("ADMIN");
Ldap.java ¦ env.put(Context.SECURITY_CREDENTIALS, "«P»");
Jedis.java ¦ JedisPool pool = new JedisPool(config, "cache.internal", 6379, 2000, "«P»");
Api.kt ¦ .addHeader("Authorization", Credentials.basic("mobile", "«P»"))
Blob.cs ¦ var cred = new StorageSharedKeyCredential("acmestore", "«‹b86›»==");
Sftp.cs ¦ using var sftp = new SftpClient("files.acme.test", "deploy", "«P»");
ldap.go ¦ err = l.Bind("cn=reader,dc=acme", "«P»")
csrf.go ¦ protect := csrf.Protect([]byte("«‹a32›»"))
http.rs ¦     .basic_auth("ci", Some("«P»"))
mail.php ¦ $mail->Password = '«P»';
enc.php ¦ $plain = openssl_decrypt($blob, 'aes-256-cbc', '«K»', 0, $iv);
ftp.rb ¦ Net::FTP.open('files.acme.test', 'web', '«P»') do |ftp|
blynk.ino ¦ char auth[] = "«‹a32›»";
db.R ¦ con <- dbConnect(RPostgres::Postgres(), user = "ann", password = "«P»")
db.lua ¦ local ok, err = red:auth("«P»")
conn.vb ¦ conn.Open "DSN=Orders", "sa", "«P»"
setup.sh ¦ useradd -m deploy && echo -e "«P»" | passwd --stdin deploy
setup.sh ¦ cloudflared service install «‹a120›»
setup.sh ¦ k3s agent --server https://10.0.0.1:6443 -t «K»
setup.sh ¦ argocd login argo.acme.test --username admin --password '«P»'
setup.sh ¦ huggingface-cli login --token «‹z34›»
setup.sh ¦ npm config set //npm.acme.test/:_authToken «‹uuid›»
setup.sh ¦ rclone config create nas sftp host=nas user=ann pass=«P»
setup.sh ¦ plink -ssh admin@10.0.0.9 -pw «P» reboot
setup.sh ¦ ./gradlew publish -PossrhPassword=«P»
setup.sh ¦ docker run -d -e "SA_PASSWORD=«P»" mssql
setup.ps1 ¦ New-LocalUser svc -Password (ConvertTo-SecureString '«P»' -AsPlainText -Force)
setup.bat ¦ schtasks /create /tn Backup /ru CORP\svc /rp «P» /tr backup.bat
init.sql ¦ ALTER LOGIN sa WITH PASSWORD = '«P»';
init.sql ¦ CHANGE MASTER TO MASTER_HOST='db1', MASTER_USER='repl', MASTER_PASSWORD='«P»';
init.sql ¦ SELECT dblink_connect('host=db2 user=etl password=«‹W›‹d4›»');
app.log ¦ [INFO] Admin user created with initial password «P»
app.log ¦ level=error msg="auth failed" user=ann secret="«K»"
app.log ¦ requests.exceptions.HTTPError: 401 for url: https://api.acme.test/v2/data?appkey=«‹h32›»
app.log ¦ DEBUG bind [2] as [VARCHAR] - [«‹W›‹d4›!»]
app.log ¦ Started with argv: ['worker', '--redis-password', '«P»']
app.log ¦ #0 /var/www/db.php(12): PDO->__construct('mysql:host=db', 'shop', '«P»')
app.log ¦ 1704189600.1 [0 127.0.0.1:5123] "auth" "«P»"
ONBOARDING.md ¦ Wi-Fi: OfficeNet (password: «P»)
ONBOARDING.md ¦ Use the token ´«K»´ for the staging API.
app.yaml ¦ env_variables:⏎  CLOUD_SQL_PASS: '«P»'
fly.toml ¦ [env]⏎  SIGNING_SALT = "«K»"
wrangler.toml ¦ [vars]⏎TURNSTILE_SECRET = "«K»"
kustomization.yaml ¦ secretGenerator:⏎- name: db⏎  literals:⏎  - password=«P»
values.yaml ¦ rabbitmq:⏎  auth:⏎    erlangCookie: «‹C32›»
application.yaml ¦       helm:⏎        parameters:⏎          - value: «P»⏎            name: postgresql.auth.password
template.yaml ¦   - name: ADMIN_PASSWORD⏎    displayName: Administrator password⏎    required: true⏎    value: «P»
sam.yaml ¦   WebhookToken:⏎    Default: «K»⏎    Type: String
ecs.tf ¦     environment = [{ value = "«P»", name = "SMTP_PASS" }]
cf.tf ¦ provider "cloudflare" {⏎  api_token = "«‹u40›»"⏎}
tfe.tf ¦ resource "tfe_variable" "aws" {⏎  key       = "dd"⏎  value     = "«K»"⏎  sensitive = true⏎}
config.xml ¦ <hudson.model.PasswordParameterDefinition>⏎  <name>DB</name>⏎  <defaultValue>«P»</defaultValue>
ds.xml ¦ <connection-property name="password">«P»</connection-property>
soapui.xml ¦ <con:property><con:name>apiPassword</con:name><con:value>«P»</con:value></con:property>
run.xml ¦ <option name="VM_PARAMETERS" value="-Ddb.user=app -Ddb.pass=«P»" />
Info.plist ¦ <key>FacebookClientToken</key>⏎<string>«‹h32›»</string>
App.xcconfig ¦ WEATHER_API = «‹h32›»
config.exs ¦ config :app, Mailer, relay: "smtp.acme.test", password: "«P»"
app.conf ¦ play.http.secret.key = "«K»"
airflow.cfg ¦ fernet_key = «‹u43›»=
odbc.ini ¦ [Warehouse]⏎UID=etl⏎PWD=«P»
pip.conf ¦ index-url = https://ci:«‹a20›»@pypi.acme.test/simple
dovecot-users ¦ ann@acme.test:{PLAIN}«P»::::::
sasl.conf ¦ relay.acme.test mailer:«P»
fetchmailrc ¦ poll pop.acme.test user "ann" pass "«P»"
ddclient.conf ¦ login=ann, password='«P»'
zabbix.conf ¦ DBPassword=«P»
ilo.cfg ¦ set /map1/accounts1/admin password=«P»
switch.cfg ¦ enable secret «P»
mikrotik.rsc ¦ /ppp secret add name=ann password=«P» service=l2tp
sentinel.conf ¦ sentinel auth-pass mymaster «P»
config.js ¦ module.exports = { mongo: ['db.internal', 'app', '«P»'] };
knex.js ¦ const ftp = await client.access({ host, user: 'web', password: '«P»', secure: true });
zk.js ¦ const pusher = new Pusher('‹d7›', '‹h20›', '«‹h20›»');
air.js ¦ Airtable.configure({ apiKey: '«K»' });
jwt.js ¦ const token = sign({ id }, '«P»');
iron.ts ¦ const sealed = await Iron.seal(session, '«‹a40›»', Iron.defaults);
wd.js ¦ await $('input[type=password]').setValue('«P»');
tc.js ¦   .typeText(passwordField, '«P»')
cy.js ¦ cy.login('qa@acme.test', '«P»');
k6.js ¦ const encoded = encoding.b64encode('loadtest:«P»');
snow.py ¦ engine = create_engine(URL(account="acme", user="etl", password="«P»"))
yag.py ¦ yag = yagmail.SMTP("bot@acme.test", "«P»")
insta.py ¦ cl.login(USERNAME, "«P»")
gh.py ¦ g = Github("«‹h40›»")
av.py ¦ ts = TimeSeries("«‹C16›»")
ntlm.py ¦ r = requests.get(url, auth=HttpNtlmAuth("CORP\\svc", "«P»"))
kr.py ¦ keyring.set_password("warehouse", "etl", "«P»")
hash.py ¦ admin = User(name="admin", pw_hash=generate_password_hash("«P»"))
cam.py ¦ cap = cv2.VideoCapture("rtsp://admin:«‹W›‹d4›»@10.0.0.20/stream")
arg.py ¦ parser.add_argument("--token", type=str, default="«K»")
net.py ¦ device = ConnectHandler("cisco_ios", "10.0.0.1", "admin", "«P»")
Rest.java ¦ given().auth().preemptive().basic("qa", "«P»").get("/orders");
Jasypt.java ¦ StandardPBEStringEncryptor e = new StandardPBEStringEncryptor();⏎e.setPassword("«P»");
Mongo.java ¦ MongoCredential.createScramSha1Credential("app", "admin", "«P»".toCharArray());
Spark.scala ¦   .option("password", "«P»")
Db.kt ¦ Database.connect("jdbc:postgresql://db/shop", "org.postgresql.Driver", "app", "«P»")
Aes.cs ¦ var derive = new Rfc2898DeriveBytes("«P»", salt, 10000);
Ad.cs ¦ var entry = new DirectoryEntry("LDAP://dc1", "svc_ldap", "«P»");
Grid.cs ¦ var client = new SendGridClient("«K»");
redis.go ¦ conn, err := redis.Dial("tcp", addr, redis.DialPassword("«P»"))
aes.go ¦ block, _ := aes.NewCipher([]byte("«‹a32›»"))
neo.go ¦ driver, _ := neo4j.NewDriver(uri, neo4j.BasicAuth("neo4j", "«P»", ""))
cfg.rs ¦ let key = env::var("APP_KEY").unwrap_or_else(|_| "«K»".into());
imap.php ¦ $inbox = imap_open('{imap.acme.test:993}INBOX', 'ann', '«P»');
db.php ¦ $db = new mysqli('localhost', 'shop', '«P»', 'shop');
seeds.rb ¦ AdminUser.create!(email: 'admin@acme.test', password: '«P»')
curl.c ¦ curl_easy_setopt(curl, CURLOPT_USERPWD, "deploy:«P»");
ota.ino ¦ ArduinoOTA.setPassword("«P»");
Maps.m ¦ [GMSServices provideAPIKey:@"«‹a39›»"];
run.sh ¦ psql "host=db user=app password=«‹W›‹d4›»" -c 'select 1'
run.sh ¦ influx setup -u admin -p «P» -o acme -b metrics
run.sh ¦ amqp-publish --username=jobs --password=«P» -r tasks
run.sh ¦ tailscale up --authkey «K»
run.sh ¦ neo4j-admin dbms set-initial-password «P»
run.sh ¦ grafana-cli admin reset-admin-password «P»
run.sh ¦ jarsigner -keystore release.jks -keypass «P» app.apk upload
run.sh ¦ svn checkout https://svn.acme.test/repo --username ci --password «P»
run.sh ¦ x11vnc -storepasswd «P» /etc/x11vnc.pass
run.sh ¦ etcdctl --user root:«P» member list
run.sh ¦ gem push pkg.gem --key «K»
run.sh ¦ cargo login «‹a32›»
run.sh ¦ pm2 link «‹l16›» ‹l16›
run.sh ¦ jf config add prod --url https://acme.test --access-token «K»
run.sh ¦ ansible-playbook site.yml -e "db_password=«P» env=prod"
run.bat ¦ psexec \\srv1 -u CORP\admin -p «P» cmd
run.bat ¦ cmdkey /add:nas /user:ann /pass:«P»
app.log ¦ INFO  Generated admin password: «P»
app.log ¦ psycopg2.OperationalError: invalid dsn: "postgres app «P» db"
app.log ¦ Sending request with headers {'Api-Token': '«K»', 'Accept': '*/*'}
app.log ¦ sudo: ann : COMMAND=/usr/bin/mysql -u root -p«P»
app.log ¦ POST /login body={"email":"ann@acme.test","pass":"«P»"}
app.log ¦ SMTP -> CLIENT: credentials bot@acme.test / «P» were rejected
app.log ¦ To access the server, open http://localhost:8888/lab?token=«‹h48›»
wiki.md ¦ The VPN pre-shared key is «P» (ask IT if it changes).
wiki.md ¦ **Test account:** qa@acme.test, «P»
`);

/** Each of these must be masked every time. */
export const SURE_PLACEMENTS = withPaths(cases`
app.yml ¦ password: «marble ‹w› castle ‹w›» # rotate
app.yml ¦ password: >-⏎  «marble ‹w› castle ‹w›»
pod.yaml ¦ - name: DB_PASSWORD⏎  value: «marble ‹w› castle ‹w›»
settings.xml ¦ <password>«marble ‹w› castle ‹w›»</password>
msmtp.conf ¦ password «marble ‹w› castle ‹w›»
staff.csv ¦ name,password⏎ann,«marble ‹w› castle ‹w›»
guide.md ¦ | Wi-Fi password | «marble ‹w› castle ‹w›» |
call.sh ¦ curl -u "ann:«marble ‹w› castle ‹w›»" https://a.test
appsettings.json ¦ "Jwt": {⏎  "Issuer": "shop",⏎  "Key": "«marble ‹w› castle ‹w›»"⏎}
Jwt.java ¦ @Value("＄{jwt.secret:«marble-‹w›-castle-‹w›»}")
Jwt.cs ¦ new SymmetricSecurityKey(Encoding.UTF8.GetBytes("«marble ‹w› castle ‹w›»"));
sign.php ¦ <?php hash_hmac('sha256', $body, '«marble-‹w›-castle-‹w›»');
sign.js ¦ jwt.sign({ id: idOf(user), role }, '«marble‹w›»');
env.ts ¦ JWT_SECRET: z.string().default('«marble-‹w›-castle-‹w›»'),
app.py ¦ password = os.environ.get("PW") or "«marble ‹w› castle ‹w›»"
app.rb ¦ set :session_secret, '«marble-‹w›-castle-‹w›»'
db.js ¦ new Sequelize('shop', 'root', '«tiger47‹w›»', options);
login.js ¦ cy.get('#password').type('«tiger47‹w›»');
login.js ¦ await page.fill('#pwd', '«tiger47‹w›»');
main.ino ¦ WiFi.begin("Shop", "«tiger47‹w›»");
mq.php ¦ <?php new Stream('mq', 5672, 'app', '«Maple‹W›47»');
proxychains.conf ¦ socks5 10.0.0.9 1080 ann «Maple‹W›47»
ora.py ¦ oracledb.connect('ann/«tiger47‹w›»@db:1521/shop')
login.exp ¦ expect "password:"⏎send "«Maple‹W›47»\r"
redis.yaml ¦ args:⏎  - --masterauth⏎  - «tiger47‹w›»
users.txt ¦ ann:«tiger47‹w›»
dump.sql ¦ COPY users (id, name, password) FROM stdin;⏎1	ann	«tiger47‹w›»⏎\.
jaas.conf ¦ PlainLoginModule required⏎  user_ann="«tiger47‹w›»";
run.sh ¦ DB_PASSWORD=＄{1:-«Maple‹W›47»}
app.lua ¦ red:auth("«‹w›-‹w›-47»")
Keys.java ¦ keyStore.load(in, "«‹W›_‹d3›7»".toCharArray());
sentinel.conf ¦ sentinel auth-pass main «‹W›‹d3›7+»
main.ino ¦ WiFi.begin("Shop", "«q8‹L2›x6z9‹L2›j9k2»");
haproxy.cfg ¦ stats auth admin:«q7X_j4Zk‹a4›9vQ»
basic.js ¦ const header = 'Basic ' + encode('api:«‹W›‹d3›7»');
map.bat ¦ net use Z: \\files\share «‹W›‹W›47» /user:ann
sms.py ¦ client = Client(account_sid, "«‹h32›»")
ci.yml ¦ - run: cypress run --record --key «‹uuid›»
core-site.xml ¦ <property>⏎  <name>fs.azure.account.key.shop.blob.core.windows.net</name>⏎  <value>«‹b43›=»</value>⏎</property>
jaas.conf ¦ user_orders="«‹a24›»";
wp-config.php ¦ <?php define('AUTH_SALT', '«‹a20›~ ‹a20›^ ‹a20›»');
Users.java ¦ withUser("ann").password("{noop}«‹w›‹w›»")
backup.sh ¦ 7z a -p«‹w›‹w›» all.7z data
shell.sh ¦ cqlsh db1 -u ann -p '«‹w›‹d3›7»'
task.cmd ¦ schtasks /create /ru ann /rp «‹W›‹W›47»
staff.csv ¦ name;password⏎ann;«‹w›‹d4›»
staff.csv ¦ name , password ⏎ann , «‹w›‹d4›»
staff.csv ¦ password⏎«‹w›‹d4›»
staff.csv ¦ name,password⏎ann,⏎⏎  ⏎bob,«‹w›‹d4›»
staff.csv ¦ name,password⏎"Doe, Ann",«‹w›‹d4›»
staff.csv ¦ name,password⏎"two⏎lines","«‹w›‹d4›»"
staff.csv ¦ Export of staff⏎E-Mail (Büro),password,note⏎ann,«‹w›‹d4›»
staff.csv ¦ name,token⏎a,b⏎⏎id,name,password⏎1,ann,«‹w›‹d4›»
export.sh ¦ expdp hr/«‹w›‹w›»@orcl
`);

/** Code, constants and labels that stand where a secret could. */
export const CODE_BESIDE_SECRETS = withPaths(cases`
cipher.rs ¦ json_object["hidePasswords"] = json!(!hide_passwords);
event.rs ¦ UserChangedPassword = 1001,
crypto.py ¦ PASSWORD_ITERATIONS = 600000
app.yml ¦ password_max_age: 604800⏎password_hash_rounds: "100000"
Auth.php ¦ <?php⏎function load(string $accessToken): OAuth2User42⏎{
options.go ¦ password := &Option{Name: "password", Hidden: true}
crypto.js ¦ encryptionKey = this.#createEncryptionKey20(⏎  fileId,
Test.kt ¦ val tokens = BearerTokens("token$tokenCounter", "refresh")
server.pl ¦ 'PASS' => \&PASS_pop3,
codes.h ¦ #define FTP_WEIRD_PASS_REPLY 251756642
app.ts ¦ const quote = /['"]/; const password = hash2024x9(pepper);
app.ts ¦ const text = ´＄{join({ password: secret2024 })} done´;
lib.rs ¦ fn load<'a>(name: &'a str) -> Token<'a> { let password = salt9x7k2; }
setup.sh ¦ echo "$ADMIN_PASSWORD" | sha256sum2 --check
setup.sh ¦ echo "$ADMIN_PASSWORD" | base64 | argon2-cli9 -e
postgresql.conf ¦ password_encryption = scram-sha-256
Hash.java ¦ static final String SECRET_KEY_FACTORY = "PBKDF2WithHmacSHA256";
Hash.java ¦ byte[] bytes = usernameAndPassword.getBytes("ISO-8859-1");
Hash.java ¦ Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
config.yml ¦ password_hasher: argon2id⏎jwt_secret_alg: ES256K⏎secret_cipher: chacha20-poly1305
locales/id.json ¦ "password": "kata sandi",⏎"newPassword": "sandi baru"
messages_et.properties ¦ login.password=parool
labels.js ¦ const labels = { password: 'Jelszó', passphrase: 'Parool' };
db.test.ts ¦ import { Kysely } from "kysely";⏎const db = require('kysely');
ci.yml ¦ - uses: docker/login-action@‹h40› # v3⏎- uses: acme/auth@‹h40›
go.mod ¦ cloud.test/go/auth v0.20.0 h1:‹b43›=
CHANGELOG.md ¦ - Fix password reset ([‹h7›](https://git.test/a/commit/‹h40›))
notes.txt ¦ This reverts commit ‹h40›, which broke the login.
Makefile ¦ PAGES = OPT_KEYPASSWD.3 \⏎  OPT_KRBLEVEL.3
form.ts ¦ const field = { name: 'password', type: 'text', value: '', default: undefined };
form.ts ¦ const sorts = [{ key: 'token', value: 'token' }, { key: 'name', value: 'winter2024' }];
pod.yaml ¦ - name: DB_PASSWORD⏎  valueFrom: { secretKeyRef: { name: db } }⏎- name: DB_HOST⏎  value: postgres14
main.tf ¦ variable "password" {⏎  type = string⏎}⏎⏎variable "zone" {⏎  default = "europe42"⏎}
hash.test.js ¦ expect(digest(key)).toBe('‹h64›');
log.rs ¦ const FORMAT: &str = "%Y%m%dT%H%M%S%3fZ";
User.php ¦ <?php /** @param array{password: ?string} $a */ $b = ['password' => "bestOfAll{$i}"];
mvnw ¦ case "＄{MVNW_PASSWORD:+has-password}" in
settings.py ¦ S3_SECRET_KEY = envsecret("S3_SECRET_KEY")
auth.rs ¦ Plugin::CachingSha2Password => "caching_sha2_password",
build.gradle.kts ¦ jvmSignature(library("codehaus-signature-java18"))
profile.txt ¦ Lapp/Android10SocketAdapter$Companion;
yarn.lock ¦     minipass: "npm:^7.0.4"
app.min.js ¦ try{return login(user)}catch{return!1}
project.pbxproj ¦ 3107EA35‹d16› /* AuthenticationTests.swift */,
AUTHORS ¦ ann <ann@a.test>⏎maple141 <maple@a.test>
versions.toml ¦ fuzzy = "com.acme.password-store:fuzzy-search:2.3.4"
nginx.conf ¦     fastcgi_pass unix:/run/php/php7.0-fpm.sock;
guide.md ¦ The form handles login and password parameters. The format to pass to Time#strftime.
guide.md ¦ To turn it off, pass ´NO_BUILTIN_HOOK=1´ to it.
auth_spec.rb ¦ expect(uri.match(/access_token=([a-zA-Z0-9\-_]+)&?/)[1]).to eq(token)
login.html ¦ <input type="password" class="grid-cols-12 dark:border-gray-700">
run.sh ¦ mkdir -p release2027⏎docker run -u app -p 8080:80/tcp web
login.css ¦ .password {⏎  @apply border-gray-300 text-slate-950;⏎}
video.py ¦ 'id': '‹a22›',
sign.py ¦ hmac.new(key, b'message', 'sha256')
sign.js ¦ createHmac('sha256', key).update(body, 'binary');
form.js ¦ check('password', 'contains unsupported special characters');
form.js ¦ throw new PasswordError('cannot reach remote vault');
guide.md ¦ password reset emails expire quickly
results.csv ¦ test,pass,fail⏎suite,1234567,0
values.yaml ¦ repository: ghcr.io/maple006/redis_exporter
cors.rb ¦ set_header('access-control-allow-methods', jwt_methods)
auth.css ¦ color:#ff00aa;
app.yml ¦ jwt:⏎  key: /etc/keys/jwt1.pem
`);
