/** What an error code means. The troubleshooting page is generated from these. */
export type ErrorEntry = {
  /** The exit status: 2 for wrong usage or refused input, 3 for a failure. */
  exit: 2 | 3;
  cause: string;
  fix: string;
  /** `resume` would meet it again, so only a new job helps. */
  isFinal?: boolean;
};

export const refused = (cause: string, fix: string): ErrorEntry => ({ exit: 2, cause, fix });
export const final = (entry: ErrorEntry): ErrorEntry => ({ ...entry, isFinal: true });
export const failed = (cause: string, fix: string): ErrorEntry => ({ exit: 3, cause, fix });
