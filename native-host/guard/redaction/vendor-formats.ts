// Formats that give a token away with no name beside it. Prefixes are patterns. Lengths are lower bounds only,
// because vendors lengthen their tokens without notice.

/** Followed by 16 or more letters, digits, `_` and `-`. */
export const PREFIXES = {
  // AI providers
  'OpenAI, Anthropic, DeepSeek, OpenRouter, Moonshot, Qwen, Langfuse': 'sk- sess-',
  'Groq, xAI, Perplexity, NVIDIA, Cerebras, Anyscale': 'gsk_ xai- pplx- nvapi- csk- esecret_',
  'Hugging Face, Replicate, Fireworks, Together, RunPod': 'hf_ api_org_ r8_ fw_ tgp_v1_ rpa_',
  'LangSmith, Pinecone, Tavily, Jina, LlamaCloud, Weights & Biases': 'lsv2_ ls__ pcsk_ tvly- jina_ llx- wandb_v1_',
  'Apify, E2B, Sourcegraph, v0, Vercel': 'apify_api_ e2b_ sgp_ sgd_ slk_ vc[kpiar]_',
  // Code hosts, CI and package registries
  GitHub: 'gh[pousr]_ github_pat_',
  'CircleCI, Buildkite, Codecov, Sonar, Snyk': 'CCIP(?:AT|RJ)_ bk(?:ua|aa|ar|ct|pt)_ sq[apu]_ snyk_(?:uat|sat)[._]',
  'npm, PyPI, RubyGems, Clojars, Docker': 'npm_ pypi- rubygems_ CLOJARS_ dckr_(?:pat|oat)_ SWM(?:TKN|KEY)-1-',
  'Pulumi, Prefect, Infracost, Octopus, Deno, Endor': 'pul- pn[ub]_ ico- API- dd[po]_ endr\\+',
  // Clouds and databases
  Google: 'AIza GOCSPX- 1//0',
  'DigitalOcean, Heroku, Netlify, Render, Tailscale': 'do[opr]_v1_ HRKU- nf[pcoub]_ rnd_ tskey-',
  'Scalingo, SettleMint, Adafruit': 'tk-us- sm_[aps]at_ aio_',
  'Supabase, Neon, Xata, Yandex, Akamai': 'sbp_ sb_secret_ napi_ npg_ xau_ AQVN y[0-3]_[A_] akab-',
  'Cloudflare, OpenShift, Confluent, Aiven, Cockroach': 'cf(?:k|ut|at)_ v1\\.0- sha256~ AVNS_ CCDB1_',
  // Chat, mail and workplace tools
  Slack: 'xox[abeoprsc]- xoxe\\.xox[bp]- xapp- xwfp-',
  'Brevo, Mailgun, MailerSend, Klaviyo': 'xkeysib- xsmtpsib- mlsn\\.',
  'Notion, Linear, Figma, Postman, ReadMe': 'ntn_ lin_(?:api|oauth)_ fig[dur]_ PMAK- PMAT- rdme_',
  'HubSpot, Contentful, Typeform, Frame.io, Adobe, 42': 'pat-(?:na|eu|ap)\\d- CFPAT- tfp_ fio-u- p8e- s-s4t2(?:ud|af)-',
  // Payments and commerce
  'Stripe, Clerk, Paystack, Paddle': '[sr]k_(?:live|test|prod)_ whsec_ pdl_(?:live|sdbx)_apikey_',
  'Square, Shopify, Flutterwave, Mercado Pago':
    'sq0(?:atp|csp|csb)- shp(?:at|ca|pa|ss|ua)_ FLWSECK(?:_TEST)?- APP_USR-',
  'Plaid, EasyPost, Shippo, Duffel':
    'access-(?:sandbox|development|production)- EZ[AT]K shippo_(?:live|test)_ duffel_(?:live|test)_',
  'Braintree, WooCommerce': 'access_token\\$(?:production|sandbox)\\$[a-z0-9]{16}\\$',
  // Observability
  'New Relic, Grafana, Honeycomb, PostHog': 'NR(?:AK|II|IQ|AA|RA|JS)- glsa_ hc[a-z]i[kc]_ ph[xs]_',
  'Axiom, Datadog, WakaTime, Sentry': 'xa[ap]t- dd(?:pat|api|app)_ waka_ sntry[ua]_',
  // Vaults
  'HashiCorp Vault, Doppler, age':
    'hv[sbr]\\. dp\\.(?:pt|st|ct|sa|said|scim|audit)\\.(?:[a-z0-9_-]{2,35}\\.)? AGE-SECRET-KEY-',
};

/** Followed by 20 or more characters of base64, in either alphabet, with dots between parts. */
export const LONG_PREFIXES = {
  GitLab: 'gl(?:pat|dt|rt|rtr|ptt|cbt|ft|oas|soat|imt|agent|ffct|wt)- GR1348941',
  Atlassian: 'AT[AC]TT3 ATBB BBDC-',
  'Google OAuth, Gemini, Yandex': 'ya29\\. AQ\\.Ab t1\\.(?=[\\w=-]{20,400}\\.[\\w-]{86})',
  'Amazon Bedrock, session tokens, Login with Amazon':
    'ABSK bedrock-api-key- IQoJb3JpZ2lu F[wQ]oGZXIvYXdz Atz[ar]\\| amzn\\.mws\\. amzn1\\.oa2-cs\\.v1\\.',
  'Baidu, Fly.io, PlanetScale, DataStax':
    'bce-v3/ALTAK- fm[12][ar]?_ fo1_ pscale_(?:tkn|pw|oauth)_ AstraCS:[A-Za-z]{24}:',
  'SendGrid, Dropbox, Slack cookies': 'SG\\. sl\\.(?:u\\.)?(?=[\\w-]{100}) xoxd-',
  'Grafana, Sentry, Dynatrace, Mapbox': 'glc_ eyJrIjoi sntrys_ dt0[a-z]\\d\\d\\. [st]k\\.eyJ',
  '1Password, Defined Networking, Authress':
    'ops_eyJ dnkey- (?:sc|ext|scauth)_[a-z0-9]{5,30}\\.[a-z0-9]{4,6}\\.acc[_-]',
  'Artifactory, Adyen, PASETO': 'cmVmd(?=[A-Za-z0-9]{59}\\b) AQE(?=[A-Za-z0-9+/]{90,200}={0,2}-) v[1-4]\\.local\\.',
};

/** Tokens whose prefix is too short or too common to go by, so the whole shape must fit. */
export const SHAPES = {
  AWS: /(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}|da2-[a-z0-9]{26}/,
  'Alibaba, Tencent, Volcengine, JD':
    /LTAI[A-Za-z0-9]{12,26}|STS\.[A-Za-z0-9]{20,40}|[AI]KID[A-Za-z0-9]{28,64}|AK[LT][TP][\w-]{20,60}|JDC_[A-Z0-9]{28}/,
  'Google Cloud Storage, Firebase': /GOOG1?[A-Z0-9]{20,60}|AAAA[\w-]{7}:APA91[\w-]*/,
  'Azure client secret': /[\w.~-]{3}[78]Q~[\w.~-]{30,40}/,
  'Azure DevOps, Azure AI': /[A-Za-z0-9]{52}JQQJ9[A-Za-z0-9]{19,35}/,
  'Azure Functions, Search, Redis, Registry':
    /[\w+/-]{33,44}(?:AzFu|AzSe|AzCa|\+ACR|\+ASb|\+AEh|AIoT)[\w+/-]{5,6}={0,2}/,
  'Azure Storage, Cosmos DB': /[A-Za-z0-9+/]{76}(?:\+ASt|ACDb|\+ABa)[A-Za-z0-9+/]{6}==/,
  'ClickHouse, MaxMind': /4b1d(?![a-f\d]{38})[A-Za-z0-9]{38}|[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk/,
  'Databricks, Scaleway, Confluent': /dapi[a-f0-9]{32}(?:-\d)?|dose[a-f0-9]{32}|SCW[A-Z0-9]{17}|cflt[A-Za-z0-9+/]{60}/,
  'Terraform Cloud': /[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40}[\w=-]*/,
  'Vault (legacy), Harness':
    /s\.(?=[a-zA-Z]{0,23}\d)[A-Za-z0-9]{24}|[ps]at\.[\w-]{22}\.[a-zA-Z0-9]{24}\.[A-Za-z0-9]{20}/,
  'Artifactory, NuGet, crates.io': /AKCp[A-Za-z0-9]{60,80}|oy2[a-z0-9]{43}|cio(?=[a-z]{0,31}[A-Z\d])[A-Za-z0-9]{32}/,
  'Zhipu, Voyage, Firecrawl, Cursor':
    /[a-f0-9]{32}\.(?=[a-z\d]{0,15}[A-Z])[A-Za-z0-9]{16}|pa-[\w-]{43}|fc-[a-f0-9]{32}|key_[a-f0-9]{64}/,
  Telegram: /(?:bot)?\d{5,16}:A[\w-]{32,41}|\d{8,10}:(?=[\w-]{0,34}[A-Z])[\w-]{35}(?![\w-])/,
  Discord: /[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,40}|mfa\.[\w-]{84}/,
  'Twilio, DingTalk, Feishu, ServerChan':
    /SK[a-fA-F0-9]{32}|SEC[a-f0-9]{64}|t-g10[A-Za-z0-9]{37}|SCT\d{1,9}T[A-Za-z0-9]{24}/,
  'Mailgun, Mailchimp': /key-[a-z0-9]{32}|[a-f0-9]{32}-[a-f0-9]{8}-[a-f0-9]{8}|[a-f0-9]{32}-us\d{1,2}/,
  'Resend, Airtable, Asana':
    /re_[A-Za-z0-9]{8}_?[A-Za-z0-9]{20,30}|pat[A-Za-z0-9]{14}\.[a-f0-9]{64}|[012]\/\d{13,16}(?:\/\d{13,16})?:[a-f0-9]{32}/,
  'Meta, Square, GoCardless':
    /EAA[A-Za-z0-9][\w-]{56}[\w-]*|EAAA[\w-]{22,55}|\d{15,16}\|[\w-]{27,40}|(?<!k_|pub_)live_[\w-]{40}/,
  'X (Twitter)':
    /A{19,22}[A-Za-z0-9%]{30,90}(?:%3D|=)[A-Za-z0-9]{20,60}|A{19,22}[A-Za-z0-9]{2,9}A{5,6}[A-Za-z0-9%]{60,120}/,
  'WooCommerce, Razorpay, LaunchDarkly':
    /c[ks]_[a-f0-9]{40}|rzp_live_[A-Za-z0-9]{14}|(?:api|sdk)-[a-f0-9]{8}-[a-f0-9-]{27}/,
  'New Relic licence, Salesforce': /[a-z0-9]{36}NRAL|00D[A-Za-z0-9]{12}![\w.]{60,200}/,
  'Infisical, Bitwarden':
    /st\.[a-f0-9-]{24,36}(?:\.[a-f0-9]{32}){1,2}|0\.[a-f0-9-]{36}\.[A-Za-z0-9]{30}:[A-Za-z0-9+/]{22}==/,
  '1Password account key': /A3-[A-Z0-9]{6}-[A-Z0-9-]{29,31}/,
  'Bitcoin extended key, NATS, Nostr': /[xyzt]prv[A-Za-z1-9]{107}|S[UAO]A[A-Z2-7]{55}|nsec1[a-z0-9]{58}/,
  'JWT, JWE': /eyJ(?:(?!-eyJ|_eyJ)[\w-]){8,8000}={0,2}\.(?:[\w-]{3}[\w-]*={0,2})?\.[\w+/-]*(?:\.[\w-]{8}[\w-]*){0,2}/,
  'JWT in base64': /ZXlK(?:aGJHY2lPaU|MGVYQWlPaU|cmFXUWlP)[\w+/-]{40}[\w+/-]*={0,2}/,
  // A vendor that is not listed, but follows the habit of saying in the prefix what the token is.
  'Any labelled token':
    /(?!pk_|pub)(?<!pk_|pub_|public_)(?:[a-z0-9]{2,12}[_-])?(?:live|test|prod|sk|pat|secret|token|apikey)_(?:v\d_)?[A-Za-z0-9]{24}[\w-]*/,
  // Or only who issued it. The ids of API objects have this form too, but are shorter, or in one case.
  'Any prefixed token':
    /(?<!\w[_+-]|[\w+/]{20}\/)(?!pk|pub|phc_|sha\d|sb_pub|cs_|did|nonce)[a-z]{3,12}(?:[_-][a-z\d]{2,8}){0,2}[_-](?=\w{0,31}[A-Z])(?=\w{0,31}[a-z])(?=\w{0,31}\d)[A-Za-z0-9]{32,128}(?![\w+/=-])/,
};
