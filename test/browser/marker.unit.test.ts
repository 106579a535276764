import { expect, test } from 'vitest';
import { newMarker, stripMarker } from '../../native-host/models/chatgpt/marker.ts';

const marker = 'END-7K2M9QXA';
const opening = 'BEGIN-7K2M9QXA';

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
  [`${opening}\n\nYes.\n\n${marker}`, 'Yes.'],
  [`**${opening}**  \nYes.\n\n${marker}`, 'Yes.'],
  [`${opening} Yes. ${marker}`, 'Yes.'],
  [`${opening}\n\n    indented\n\n${marker}`, '    indented'],
  [`\`\`\`text\n${opening}\n\`\`\`\n\nYes.\n\n${marker}`, 'Yes.'],
  [`\`\`\`js\n${opening}\nrun();\n${marker}\n\`\`\``, '```js\nrun();\n```'],
  [`Careful.\n\n${opening}\n\nYes.\n\n${marker}`, 'Careful.\n\nYes.'],
  [`BEGIN-AAAAAAAA\n\nYes.\n\n${marker}`, 'BEGIN-AAAAAAAA\n\nYes.'],
  [`${opening}\n\n${marker}`, ''],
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
