import { cases } from './random.ts';

/** Each of `PLACEMENTS` that lets a secret through, by its file's name, with the values that get through there. */
export const KNOWN_MISSES = cases`
login.robot ¦ ‹a2›‹p14›‹a1›
app.js ¦ ‹a2›‹p14›‹a1›
auth.js ¦ ‹a3›#‹a4›＄‹a4›!7
Jwt.java ¦ ‹uuid›
jwt.go ¦ ‹W›‹W›‹d2›
mqtt.cpp ¦ ‹w›-‹w›-‹w›-‹d2› ‹a3›#‹a4›＄‹a4›!7
users.py ¦ ‹a16› ‹a3›#‹a4›＄‹a4›!7
check.js ¦ ‹h32› ‹h40› ‹h64› ‹uuid› ‹l32›
setup.sh ¦ ‹h32› ‹h40› ‹h64› ‹uuid› ‹l32›
setup.sh ¦ ‹w›-‹w›-‹w›-‹d2›
setup.sh ¦ ‹a16› ‹a24› ‹a2›‹p14›‹a1›
sign.bat ¦ ‹a2›‹p14›‹a1›
docker-compose.yml ¦ ‹W›@‹d4› P@ss‹w›‹d2›
router.cfg ¦ ‹a2›‹p14›‹a1›
nginx.conf ¦ ‹h32› ‹h40› ‹h64› ‹uuid› ‹l32›
README.md ¦ ‹a2›‹p14›‹a1›
app.log ¦ ‹W›‹W›‹d2› ‹w›‹d4› ‹w›-‹w›-‹w›-‹d2› ‹a16› ‹a24›
ftp.py ¦ ‹a2›‹p14›‹a1›
enc.js ¦ ‹w›-‹w›-‹w›-‹d2›
seed.php ¦ ‹w›-‹w›-‹w›-‹d2›
hook.py ¦ ‹uuid›
users.py ¦ ‹W›‹W›‹d2› ‹w›‹d4› ‹w›-‹w›-‹w›-‹d2›
accounts.py ¦ ‹a2›‹p14›‹a1›
router.cfg ¦ ‹a2›‹p14›‹a1›
config.yaml ¦ all
build.sbt ¦ ‹w›-‹w›-‹w›-‹d2›
app.log ¦ all
pulumi.ts ¦ ‹a2›‹p14›‹a1›
playbook.yml ¦ ‹W›‹W›‹d2› ‹w›‹d4› ‹w›-‹w›-‹w›-‹d2›
thunder-env.json ¦ ‹uuid›
signer.py ¦ ‹uuid›
Jedis.java ¦ ‹a2›‹p14›‹a1›
Sftp.cs ¦ ‹a2›‹p14›‹a1›
ftp.rb ¦ ‹W›‹W›‹d2›
setup.bat ¦ ‹a24› ‹a3›#‹a4›＄‹a4›!7 ‹a2›‹p14›‹a1›
app.log ¦ ‹W›‹W›‹d2›
sasl.conf ¦ ‹W›‹W›‹d2› ‹w›‹d4› ‹w›-‹w›-‹w›-‹d2› ‹a16› ‹a24› ‹a3›#‹a4›＄‹a4›!7 ‹a2›‹p14›‹a1›
switch.cfg ¦ ‹a16›
k6.js ¦ ‹W›‹W›‹d2› ‹w›‹d4› ‹w›-‹w›-‹w›-‹d2› ‹a16› ‹a24›
av.py ¦ ‹W›‹d4›!
net.py ¦ ‹a2›‹p14›‹a1›
Db.kt ¦ ‹W›‹W›‹d2›
Aes.cs ¦ ‹a2›‹p14›‹a1›
Grid.cs ¦ ‹uuid›
run.sh ¦ ‹a2›‹p14›‹a1›
run.sh ¦ ‹a2›‹p14›‹a1›
run.sh ¦ all
app.log ¦ ‹W›‹W›‹d2› ‹w›‹d4› ‹w›-‹w›-‹w›-‹d2› ‹a2›‹p14›‹a1›
wiki.md ¦ ‹W›‹W›‹d2› ‹w›‹d4› ‹w›-‹w›-‹w›-‹d2›
`;
