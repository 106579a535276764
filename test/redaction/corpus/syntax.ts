import { cases } from './random.ts';

/** Credentials that their place gives away. */
export const BY_SYNTAX = cases`
postgres://app:«‹W›‹d4›»@db.internal:5432/app
mongodb+srv://root:«‹a6›%40‹a8›»@cluster0.mongodb.net/?w=1
redis://:«‹a20›»@cache:6379/0
amqps://svc:«‹W›@‹W›#‹d2›»@mq/vhost
git clone https://«‹h40›»@git.test/a/b.git
https://ci:«‹w›‹w›»@registry.test/simple
"https:\/\/bob:«‹a14›»@host\/x"
root:«‹W›‹d3›»@tcp(127.0.0.1:3306)/app
jdbc:oracle:thin:scott/«‹w›‹d3›»@db:1521:orcl
jdbc:mysql://db/app?user=root&password=«‹W›‹d3›»&ssl=true
Server=db;User Id=sa;Password=«‹W›‹d2›!x»;Encrypt=true
Driver={SQL Server};Uid=sa;Pwd=«‹w›‹w›»;
DefaultEndpointsProtocol=https;AccountName=a;AccountKey=«‹b86›»==;EndpointSuffix=core.windows.net
Endpoint=sb://a.test/;SharedAccessKeyName=Root;SharedAccessKey=«‹b43›»=
https://a.blob.test/c?sv=2022-11-02&sig=«‹a20›%2B‹a22›»%3D
https://s3.test/o?X-Amz-Expires=60&X-Amz-Signature=«‹h64›»
GET /v1/items?api_key=«‹a24›»&page=2 HTTP/1.1
https://maps.test/api?key=«‹a32›»
/callback?code=«‹u40›»&state=1
next=https%3A%2F%2Fa.test%2F%3Ftoken%3D«‹a24›»%26x%3D1
Authorization: Bearer «‹u40›»
Authorization: Basic «‹a26›»==
authorization: token «‹h40›»
curl -H "X-Api-Key: «‹a28›»" https://a.test
curl -H 'PRIVATE-TOKEN: «‹u20›»' https://a.test
headers: { Authorization: 'Bearer «‹h32›»' }
Cookie: theme=dark; sessionid=«‹l32›»; remember=«‹a30›»
Set-Cookie: connect.sid=«s%3A‹u32›.‹a43›»; Path=/; HttpOnly
curl -u admin:«‹W›‹d4›» https://a.test
curl -s \⏎  --user "admin:«‹a16›»" https://a.test
mysql -h db -u root -p«‹W›‹d3›» app
mysqldump -uroot -p'«‹W›!‹d3›»' app
sshpass -p «‹w›‹w›» ssh host
docker login -u ci -p «‹a20›» registry.test
echo "«‹a20›»" | docker login --password-stdin
redis-cli -h cache -a «‹a16›» ping
sqlcmd -S db -U sa -P '«‹W›‹d4›!»'
openssl pkcs12 -export -passout pass:«‹w›‹d4›»
keytool -list -storepass «‹w›‹d4›»
htpasswd -bc users ann «‹W›‹d3›»
ConvertTo-SecureString "«‹W›‹d4›!»" -AsPlainText
CREATE USER app IDENTIFIED BY '«‹W›‹d3›»';
ALTER ROLE app WITH LOGIN PASSWORD '«‹w›‹w›»';
create user app with password '«‹a12›»';
CREATE LOGIN app WITH PASSWORD = N'«‹W›‹d4›!»';
requirepass «‹w›‹w›»
machine api.test login ann password «‹w›‹w›»
machine api.test⏎  login ann⏎  password «‹a16›»
db.test:5432:app:ann:«‹W›‹d3›»
//registry.test/:_authToken=«‹uuid›»
{"auths":{"r.test":{"auth":"«‹a30›»=="}}}
kind: Secret⏎metadata:⏎  name: db⏎data:⏎  url: «‹b40›»⏎  other: «‹a14›»==
data:⏎  thing: «‹b24›»⏎kind: Secret
kind: Secret⏎stringData:⏎  thing: "«‹W›‹d4›»"
{"kind":"Secret","data":{"a":"«‹a16›»","b":"«‹a20›»"}}
{"kty":"EC","crv":"P-256","d":"«‹u43›»"}
<RSAKeyValue><D>«‹b86›»==</D></RSAKeyValue>
requests.get(url, auth=("ann", "«‹W›‹d3›»"))
dataSource.setPassword("«‹W›‹d3›»");
password: ＄{DB_PASSWORD:-«‹W›‹d3›»}
api_keys = ["«‹a24›»", "«‹a24›»"]
tokens:⏎  - «‹a24›»⏎  - «‹a24›»
secret = "«‹a32›»" +⏎  "«‹a32›»"
passphrase = "«‹w› ‹w› ‹w› ‹w›»"
AKIA«‹C16›»,«‹b40›»
The admin password is «‹W›‹d4›!» for now.
数据库密码：«‹W›‹d4›»，请勿外传
密码是«‹w›‹d4›»
"密钥": "«‹a24›»"
PrivateKey = «‹b43›»=
`;
