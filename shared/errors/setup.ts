import { failed, refused } from './entry.ts';

export const setupErrors = {
  run_as_sudo: refused(
    'Under sudo, set-up would register the host for root, or leave files that your browser cannot use.',
    'Run it again without sudo. If this account is the one that runs the browser, unset SUDO_USER first.',
  ),
  inside_app_package: refused(
    'This command runs inside a packaged Windows app, and Windows hides its changes from browsers.',
    'Open PowerShell from the Start menu, and run the command there.',
  ),
  config_refused: refused(
    "An agent's config file cannot be edited safely, and was left as it is.",
    'Correct the file, then run the command again.',
  ),
  jobs_live: refused(
    'Jobs are still live, and need the files that `uninstall` removes.',
    'Wait for them, or stop them with `dualbrain cancel ID`.',
  ),
  setup_broken: failed('Something that `setup` installed is missing or has changed.', 'Run `dualbrain setup`.'),
  host_broken: failed(
    'The program that the browser starts (the native host) does not answer.',
    'Run `dualbrain setup`.',
  ),
  round_trip_failed: failed(
    'The test message or its answer was altered on the way.',
    'Run `dualbrain doctor --live` once more, as a model can miscopy. If it fails again, report it with `dualbrain doctor --report`.',
  ),
};
