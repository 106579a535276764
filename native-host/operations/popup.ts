import type { Operation } from './operation.ts';

export const popupOperations: Operation[] = [];
