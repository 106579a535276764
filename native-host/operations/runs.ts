import type { Operation } from './operation.ts';

export const runOperations: Operation[] = [];
