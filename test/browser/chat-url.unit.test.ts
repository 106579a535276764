import { expect, test } from 'vitest';
import { CHATGPT, placeOf } from '../../shared/chat-url.ts';

const ID = '6f1c2a9e-0b7d-4e55-9a31-c2d4e6f80a1b';

test.each([
  `/c/${ID}`,
  `/g/g-p-01ab-notes/c/${ID}`,
  `/chat/${ID}?model=x`,
  `/app/t/${ID}/`,
  `/#/chat/${ID}`,
  `/?chat=${ID}`,
])('a chat is known by its id, wherever a redesign puts that: %s', (path) =>
  expect(placeOf(CHATGPT + path).chat).toBe(ID),
);

test.each([
  '/',
  '/chat',
  '/chat/new',
  '/?temporary-chat=true',
  '/g/g-p-0123456789abcdef/project',
  '/g/g-0123456789',
  `/share/${ID}`,
  `/c/WEB:${ID}`,
])('no chat that can be opened again is at %s', (path) => expect(placeOf(CHATGPT + path).chat).toBeUndefined());
