import type { ReviewDraft } from '../drafts.ts';
import type { Bound } from './controls.tsx';

export type FormEditor = {
  form: ReviewDraft;
  edit(this: void, change: Partial<ReviewDraft>): void;
  bind<Field extends keyof ReviewDraft>(this: void, field: Field): Bound<ReviewDraft[Field]>;
};
