#!/usr/bin/env node
// The command that npm installs. npm 12 runs no build on `npm install -g .`, and leaves out a command whose file is
// missing. This file always exists, so it can say when the build is missing or belongs to an earlier release.
const { existsSync, readFileSync } = require('node:fs');
const path = require('node:path');

const root = path.dirname(__dirname);
const built = path.join(root, 'dist/package.json');
const { version } = require('../package.json');

if (existsSync(built) && readFileSync(built, 'utf8').includes(`"version": "${version}"`)) {
  process.argv[1] = path.join(root, 'dist/cli.js');
  require(process.argv[1]);
} else {
  const fix = existsSync(path.join(root, 'scripts'))
    ? `Run \`npm ci\` in ${root}`
    : 'Clone its repository, and run `npm ci` and `npm install -g .` there.';
  console.error(`dualbrain ${version} is not built, because npm skipped its install script. ${fix}`);
  process.exitCode = 3;
}
