import { warmBrowser, warmChat } from '../browser/warm.ts';
import { needsApproval } from '../jobs/approval.ts';
import type { StartOrder } from '../jobs/orders.ts';
import type { ChatRef } from '../models/chatgpt/types.ts';
import { type Chosen, chooseReviewers, type SubjectRequest } from './subject/choose.ts';
import { recallReviews } from './topic/store.ts';

/** Has the tab that the review will most likely need load while the change is read, unless a person must approve first. */
export function warmTab({ workspace, request, byPerson }: StartOrder<SubjectRequest>, { topic, last }: Chosen): void {
  const usesChatGpt = chooseReviewers(request, last?.reviewers).some(({ name }) => name === 'chatgpt');
  if (!usesChatGpt || needsApproval({ workspace: workspace.root, byPerson })) return;
  const chat = recallReviews({ workspace: workspace.root, topic }).chats.find(({ reviewer }) => reviewer === 'chatgpt');
  if (chat) warmChat(chat.ref as ChatRef);
  else warmBrowser();
}
