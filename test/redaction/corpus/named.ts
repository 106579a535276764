import { cases } from './random.ts';

export const PASSWORD_NAMES = `password DB_PASSWORD dbPassword AdminPassword passwd smtp_pass pwd PGPASSWORD passphrase
  client_secret JWT_SECRET MYSQL_PWD redisPass SECRET_KEY password2 DB_PASSWORD_PROD`.split(/\s+/);
export const PASSWORDS = `‹W›‹d4›! ‹W›‹W›‹d2› ‹w›‹d3› ‹W›@‹d4› ‹W›#‹W›‹d1› ‹w›-‹w›-‹w›-‹d2› Tr0ub4‹w›&3 P@ss‹w›‹d2›
  ‹a16› ‹a2›‹p14›‹a1› ‹W›_‹d4›$ ‹W›.‹W›‹d2› ‹h32›`.split(/\s+/);

export const KEY_NAMES = `api_key apiKey API_KEY APIKEY token authToken ACCESS_TOKEN aws_secret_access_key DD_API_KEY
  AccessKeySecret privateKey encryption_key STRIPE_KEY credentials refresh_token SECRET_KEY_BASE`.split(/\s+/);
export const KEYS = '‹h32› ‹h40› ‹h64› ‹a20› ‹a32› ‹b40› ‹b43›= ‹u40› ‹uuid› ‹l24› ‹C24›'.split(' ');

/** Ways to give the name `¶` the value `§`. */
export const ASSIGNMENTS = cases`
const ¶ = "§";
const ¶: string = '§';
  ¶: '§',
{"¶":"§","n":1}
¶ = b"§"
¶ := "§"
var ¶ string = "§"
let ¶: &str = "§";
private static final String ¶ = "§";
const char ¶[] = "§";
#define ¶ "§"
'¶' => '§',
define('¶', '§');
config["¶"] = "§"
¶ <- "§"
os.getenv("¶", "§")
process.env.¶ || '§'
const ¶ =⏎  "§";
if (¶ === "§") {
¶=§
export ¶="§"
+¶=§
¶: §
  ¶: § # rotate
¶ = §
app.¶=§
ENV ¶ §
docker run -e ¶=§ image
tool --¶ § --verbose
tool --¶=§
["--¶", "§"]
<¶>§</¶>
<add key="¶" value="§" />
<property name="¶">§</property>
- name: ¶⏎  value: §
{"name": "¶", "value": "§"}
¶: |⏎  §⏎next: 1
variable "¶" {⏎  type = string⏎  default = "§"⏎}
{"msg":"{\"¶\":\"§\"}"}
{"a":"{\"b\":\"{\\\"¶\\\":\\\"§\\\"}\"}"}
␛[36m¶␛[0m=␛[33m§␛[0m
10:00:01 level=debug ¶=§ user=ann
配置¶：§，请保密
**¶:** ´§´
`;
