import { expect, test } from 'vitest';
import { changedNames } from '../../native-host/context/related/names.ts';

const rows = (...lines: string[]): any => lines.map((line) => ({ sign: line[0], text: line.slice(1) }));

test.each([
  ['a licence in a block', rows('+/*', '+  Licensed under Apache', '+*/', '+copyFiles()'), ['copyFiles']],
  ['line comments', rows('+// about tax', '-# old note', '+addTax()'), ['addTax']],
  ['a block that ends in unchanged lines', rows('+/* first line', ' */', '+addTax()'), ['addTax']],
])('the names of a change leave out %s', (_, diff, names) => {
  expect([...changedNames([diff]).keys()]).toEqual(names);
});
