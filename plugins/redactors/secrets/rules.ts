// The patterns of the `secrets` redactor. To keep the time linear, an unbounded repeat must end in a match once it has
// begun, or stop where the next attempt could start. Any other condition is checked afterwards, in code.

export interface Rule {
  /** A cheap pattern without flags, which matches every text that the rule changes. */
  prefilter: RegExp;
  redact(text: string): string;
}

const MASK = '[redacted]';

const hide = (prefilter: RegExp, secret: RegExp, confirms: (match: string) => boolean = () => true): Rule => ({
  prefilter,
  redact: (text) => text.replace(secret, (match) => (confirms(match) ? MASK : match)),
});

/** Keeps the first group, which labels the secret. */
const hideAfter = (prefilter: RegExp, labelled: RegExp): Rule => ({
  prefilter,
  redact: (text) => text.replace(labelled, `$1${MASK}`),
});

/** A vendor's key, known by its prefix at the start of a word, or after an escape such as %20 or \n. */
function key(prefix: RegExp, body: RegExp, confirms?: (match: string) => boolean): Rule {
  const start = String.raw`(?:(?<![A-Za-z0-9])|(?<=%[0-9A-Fa-f]{2}|\\[nrt]))`;
  return hide(prefix, new RegExp(`${start}(?:${prefix.source})${body.source}`, 'g'), confirms);
}

/** Generated keys have a run of characters longer than any word. Names such as sk-learn-notes-2024 have none. */
const looksGenerated = (text: string): boolean =>
  text.split(/[^A-Za-z0-9]/).some((part) => part.length >= 32 || (part.length >= 16 && /\d/.test(part)));

const hasDigitOrCapital = (text: string): boolean => /[\dA-Z]/.test(text);

const VENDOR_KEYS = [
  key(/AKIA|ABIA|ACCA/, /[A-Z0-9]{16}(?![A-Za-z0-9])/), // AWS
  key(/ASIA/, /[A-Z2-7]{16}(?![A-Za-z0-9]|\.[a-z])/), // AWS, temporary; also how a file's name may start
  key(/AIza|GOCSPX-|ya29\./, /[\w-]{20}[\w.-]*/), // Google
  key(/sk-(?:ant|proj|svcacct|admin|or|lf)-/, /[\w-]{20,}/, hasDigitOrCapital), // Anthropic, OpenAI, OpenRouter
  key(/sk-|xai-|pplx-|nvapi-/, /[\w-]{20,}/, looksGenerated), // OpenAI and its likes, xAI, Perplexity, NVIDIA
  key(/gh[pousr]_/, /[A-Za-z0-9]{20,}/), // GitHub
  key(/github_pat_/, /\w{22,}/, hasDigitOrCapital),
  key(/gl(?:pat|dt|rt|ptt)-/, /[\w-]{20}[\w.-]*/, hasDigitOrCapital), // GitLab
  key(/xox[abeoprs]-|xapp-/, /\d[A-Za-z0-9-]{9,}/), // Slack
  key(/[sr]k_(?:live|test)_|whsec_/, /[A-Za-z0-9]{16,}/), // Stripe
  key(/npm_|hf_|gsk_|r8_|lin_api_|ntn_/, /[A-Za-z0-9]{30,}/), // npm, Hugging Face, Groq, Replicate, Linear, Notion
  key(/shp(?:at|ca|pa|ss)_|do[opr]_v1_|dapi|sbp_/, /[a-f0-9]{32,}/), // Shopify, DigitalOcean, Databricks, Supabase
  key(/pypi-AgE|ATATT3|hv[sb]\.|gl(?:sa|c)_/, /[\w=+-]{24,}/, looksGenerated), // PyPI, Atlassian, Vault, Grafana
  key(/SG\./, /[\w-]{22}\.[\w-]{43}/), // SendGrid
  key(/sri_/, /[a-f0-9]{64}/), // A team service's
  key(/AGE-SECRET-KEY-1/, /[A-Z0-9]{20,}/),
];

const SECRET_NAME = [
  'secret(?:_key_base)?|token|passw(?:or)?d|passphrase|credentials?|(?<![a-z])auth|_pass|_pwd|_pat',
  '(?:api|access|account|secret|private|signing|encryption|master|license|auth|app)[_-]?key',
  '(?<=[?&])(?:key|sig)|(?<=[?&-])signature|(?<=;)pwd',
].join('|');

// A quoted string, or a word up to the next parameter of a URL. A variable such as $TOKEN is no secret, nor is a $(command).
const VARIABLE = String.raw`["']?\$(?:\(|(?:\{\w{1,64}\}|[A-Z_]{1,64})(?:["'\s]|$))`;
const QUOTED = String.raw`"(?:\\.|[^"])+"?|'[^']+'?`;
const VALUE = String.raw`(?!${VARIABLE})(?:${QUOTED}|(?![="'])(?:(?!&[\w-]{1,40}=)\S)+)`;

// After a colon, prose and "plugin:skill" names are far more common than secrets, so more is asked of the value.
const AFTER_COLON = String.raw`(?:["']: ?(?=["'])|: (?=["']|(?=\S{0,64}\d)\S{8}))`;

const LABELLED = [
  hideAfter(/(?:tion|TION)["']?:/, /(authorization["']?: ?["']?(?:bearer|basic|token) {1,4})(?![$<[])[^\s"']{8,}/gi),
  hideAfter(/[Bb]earer |BEARER /, /(\bbearer {1,4})(?=[\w.~+/-]{0,64}\d|[\w.~+/]{24})[\w.~+/=-]{12,}/gi),
  hideAfter(/=|: |["']:/, new RegExp(`((?:${SECRET_NAME})(?:=| = |${AFTER_COLON}))${VALUE}`, 'gi')),
  hideAfter(/=/, new RegExp(`((?:_KEY|(?:SECRET|PASSWORD|TOKEN|_KEY)_?\\d{1,2})=)${VALUE}`, 'g')),
];

export const RULES: readonly Rule[] = [
  // A block that was cut short is hidden to the end.
  hide(/-----BEGIN /, /-----BEGIN [A-Z0-9 ]{1,40}-----.*?(?:-----END [A-Z0-9 ]{1,40}-----|$)/gs),
  hideAfter(/:\/\//, /(:\/\/)(?!git@)(?:[^\s/?#]+|[^\s/:@[]{0,64}:(?!\d{0,5}\/)[^\s@]{1,128})(?=@)/g),
  hideAfter(/hooks\.slack|\/webhooks\//, /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}/g),
  ...LABELLED,
  hide(/eyJ/, /eyJ[\w-]{8,}(?:\.[\w-]*){0,4}/g, (match) => match.split('.').length >= 3), // JWT and JWE
  ...VENDOR_KEYS,
];
