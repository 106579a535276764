import type { Operation } from './operation.ts';

export const consultOperations: Operation[] = [];
