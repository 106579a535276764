import type { Operation } from './operation.ts';

export const codexOperations: Operation[] = [];
