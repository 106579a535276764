// How test runners and compilers mark a line. Tests are often named after errors, so the marks are told by their
// case and place.

const PASSED =
  /^\s*(?:[✓✔√]|ok\b|PASS\b|Passed\b|--- (?:PASS|SKIP)|=== RUN|\[ +(?:OK|RUN) +\]|# Subtest|(?:warning|note)\b)|(?<!not)\s(?:ok|PASSED|Passed)(?: +[[(\d].{0,20})?$|: warning\b/;

const FAILED = new RegExp(
  [
    /^\s*(?:not ok\b|[✕✖✗✘×●] |\d{1,3}\) \S|Failed \S|(?:fatal )?error\b[:[ ]|panic: |e: |E {3})/,
    /\bFAIL(?:ED|URES?)?\b|\*\*\* ?(?:Failed|Exception|Timeout|\[)|\bFailure(?:\/Error:|$)|\bFailed test\b/,
    /[:)-] (?:fatal )?error\b[:[ ]|\d {2,9}error {2}| panicked at |^ERROR: |\.\.\. ERROR$|^\S+\.go:\d+:\d+: /,
    /\bAssertion(?:Failed)?Error\b|\bundefined reference\b|\bSegmentation fault\b|ERROR: \w+Sanitizer/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Tests that pass log such lines too. */
const TROUBLE = /\b(?:error|exception|fatal|fail(?:ed|ure)|traceback|timed out)\b|[a-z](?:Error|Exception)\b/i;

/** The marks stand near the start of a line, or near the end of a short one. */
const LONGEST = 500;

export function outcomeOf(whole: string): 'passed' | 'failed' | 'trouble' | undefined {
  const line = whole.slice(0, LONGEST);
  if (PASSED.test(line)) return 'passed';
  if (FAILED.test(line)) return 'failed';
  return TROUBLE.test(line) ? 'trouble' : undefined;
}

/** A quick look at a long text, which is then confirmed line by line. */
const MAY_FAIL = /FAIL|Fail|not ok|[✕✖✗✘×●]|error|Error|ERROR|panic/;

export function holdsFailure(text: string): boolean {
  return MAY_FAIL.test(text) && text.split('\n').some((line) => MAY_FAIL.test(line) && outcomeOf(line) === 'failed');
}
