import { expect, test } from 'vitest';
import { newMarker, stripMarker } from '../../native-host/models/chatgpt/marker.ts';

const marker = 'END-7K2M9QXA';

test('each marker is new, and has the documented form', () => {
  const markers = Array.from({ length: 500 }, newMarker);
  expect(new Set(markers).size).toBe(500);
  for (const one of markers) expect(one).toMatch(/^END-[A-Z0-9]{8}$/);
});

test.each([
  [`Yes.\n\n${marker}`, 'Yes.'],
  [`Yes.  \n${marker}\n`, 'Yes.'],
  [`Yes.\n\n**${marker}**`, 'Yes.'],
  [`Yes.\n\n\`${marker}\`.`, 'Yes.'],
  [`Yes. ${marker}`, 'Yes.'],
  [`Yes.\n\n### ${marker}`, 'Yes.'],
  [`- a\n- b\n  ${marker}`, '- a\n- b'],
  [`Yes.\n\n\`\`\`text\n${marker}\n\`\`\``, 'Yes.'],
  [`\`\`\`js\nrun();\n${marker}\n\`\`\``, '```js\nrun();\n```'],
  [`\`\`\`js\nrun();\n\`\`\`\n\n${marker}`, '```js\nrun();\n```'],
  [marker, ''],
])('the marker comes off however the model dressed it: %j', (answer, text) => {
  expect(stripMarker(answer, marker)).toEqual({ text, marked: true });
});

test.each([
  `I will end with ${marker} as you ask, and`,
  `\`\`\`json\n{"marker": "${marker}"}\n\`\`\``,
  `{"marker": "${marker}`,
  'Yes.\n\nEND-AAAAAAAA',
])('a marker that is quoted, or is another message’s, does not end an answer: %j', (answer) => {
  expect(stripMarker(answer, marker)).toEqual({ text: answer, marked: false });
});
