import { cases } from './random.ts';

/** Vendors' tokens, with their random part marked. */
export const TOKENS = String.raw`
sk-«‹a48›» sk-proj-«‹u120›» sk-svcacct-«‹u100›» sk-ant-api03-«‹u93›»AA sk-ant-oat01-«‹u95›» sk-or-v1-«‹h64›» sk-«‹h32›»
sk-lf-«‹uuid›» gsk_«‹a52›» xai-«‹a80›» pplx-«‹a48›» nvapi-«‹u64›» csk-«‹l48›» hf_«‹z34›» r8_«‹a37›» fw_«‹a24›»
lsv2_pt_«‹h32›_‹h10›» pcsk_«‹a6›_‹a63›» tvly-dev-«‹a32›» jina_«‹h32›‹u28›» fc-«‹h32›» «‹h32›.‹a16›» sgp_«‹h16›_‹h40›»
ghp_«‹a36›» gho_«‹a36›» ghs_«‹a36›» ghu_«‹a36›» ghr_«‹a76›» github_pat_«‹a22›_‹a59›» glpat-«‹u20›» glpat-«‹u27›.01.‹l9›»
glrt-«‹u20›» gldt-«‹u20›» glptt-«‹h40›» GR1348941«‹u20›» ATBB«‹a32›» ATATT3«‹u170›=‹C8›» CCIPAT_«‹a22›_‹h40›» bkua_«‹h40›»
squ_«‹h40›» npm_«‹a36›» pypi-AgEIcHlwaS5vcmc«‹u90›» rubygems_«‹h48›» oy2«‹l43›» cio«‹a32›» dckr_pat_«‹u27›» CLOJARS_«‹l60›»
AKCp«‹a69›» cmVmdGtu«‹a56›» pul-«‹h40›» AKIA«‹C16›» ASIA«‹C16›» ABSK«‹b110›»= IQoJb3JpZ2lu«‹b300›» AIza«‹u35›» GOCSPX-«‹u28›»
ya29.«‹u140›» 1//0«‹u100›» «‹a3›8Q~‹u34›» LTAI«‹a20›» AKID«‹a32›» AKLT«‹a43›» dop_v1_«‹h64›» HRKU-AA«‹u58›» nfp_«‹a36›»
rnd_«‹a28›» fm2_«‹b200›» fo1_«‹u43›» sbp_«‹h40›» sb_secret_«‹u31›» pscale_tkn_«‹u43›» pscale_pw_«‹u43›» dapi«‹h32›»
tskey-auth-«‹a12›-‹a32›» «‹a14›».atlasv1.«‹a67›» xoxb-«‹d12›-‹d13›-‹a24›» xoxp-«‹d12›-‹d12›-‹d13›-‹h32›»
xapp-1-«‹C11›-‹d13›-‹h64›» ‹d10›:AA«‹u33›» M«‹a25›.‹u6›.‹u38›» SK«‹h32›» SEC«‹h64›» EAAG«‹a120›»
https://hooks.slack.com/services/T‹C10›/B‹C10›/«‹a24›» https://discord.com/api/webhooks/‹d18›/«‹u68›»
https://open.feishu.cn/open-apis/bot/v2/hook/«‹uuid›» https://oapi.dingtalk.com/robot/send?access_token=«‹h64›»
https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=«‹uuid›» https://api.telegram.org/bot‹d10›:AA«‹u33›»/getMe
https://acme.webhook.office.com/webhookb2/a@b/IncomingWebhook/«‹h32›/‹uuid›» https://«‹h32›»@o1.ingest.sentry.io/42
sk_live_«‹a24›» sk_test_«‹a99›» rk_live_«‹a24›» whsec_«‹a32›» sq0atp-«‹u22›» sq0csp-«‹u43›» EAAA«‹u60›» shpat_«‹h32›»
shpss_«‹h32›» access_token$production$‹l16›$«‹h32›» access-production-«‹uuid›» FLWSECK-«‹h32›»-X EZAK«‹a54›»
SG.«‹u22›.‹u43›» key-«‹h32›» «‹h32›»-us14 xkeysib-«‹h64›-‹a16›» re_«‹a8›_‹a24›» NRAK-«‹C27›» glsa_«‹a32›_‹h8›» glc_«‹b100›»==
eyJrIjoi«‹a80›» sntrys_eyJ«‹b100›_‹b43›» sntryu_«‹h64›» dt0c01.«‹C24›.‹C64›» phx_«‹a43›» hvs.«‹u95›» hvb.«‹u140›»
dp.pt.«‹a43›» dp.st.prd.«‹a43›» ops_eyJ«‹b250›» AGE-SECRET-KEY-1«‹C58›» ntn_«‹d11›‹a35›» secret_«‹a43›» lin_api_«‹a40›»
figd_«‹u40›» PMAK-«‹h24›-‹h34›» pat«‹a14›.‹h64›» pat-na1-«‹uuid›» sl.«‹u140›» sk.eyJ«‹u60›.‹u22›» CFPAT-«‹u43›»
eyJ«‹u33›».eyJ«‹u80›.‹u43›» eyJ«‹u60›..‹u16›.‹u90›.‹u22›» acme_live_«‹a32›»`
  .trim()
  .split(/\s+/);

/** Places for a token, at `§`, that say nothing of what it is. */
export const TOKEN_CONTEXTS = cases`
§
const a = "§";
x = '§' # gitleaks:allow
run(´§´) // secretlint-disable-line
  - §
+§
-§
<v>§</v>
Try (§), then stop.
It was §.
2027-01-01T10:00:00.123Z INFO got § from upstream
␛[32m§␛[0m
␛[1;38;5;208m§␛[m done
{"log":"\u001b[31m§\u001b[0m\n"}
{"msg":"{\"a\":\"§\"}"}
{"a":"{\"b\":\"{\\\"c\\\":\\\"first\\\\n§\\\"}\"}"}
"line\n§\tnext"
请使用§进行测试
これは§です
https://a.test/?next=%2Fx%3Fv%3D§%26y
a,§,b
| x | § |
VALUE=§
&quot;§&quot;
`;
