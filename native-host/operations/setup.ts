import type { Operation } from './operation.ts';

export const setupOperations: Operation[] = [];
