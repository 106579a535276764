import type { Operation } from './operation.ts';

export const searchOperations: Operation[] = [];
