/** One prompt of a pool, unfilled. */
export interface Prompt {
  text: string;
  /** 0 for a seed, 1 for a paraphrase, 2 for a backtranslation. Absent where the pool doesn't say. */
  step?: number;
  /** The text of the prompt that this one was made from. */
  parent?: string;
  /** Who or what wrote it. */
  generator?: string;
  /** Marked by the user as not a reasonable prompt for the task. */
  noisy?: boolean;
}
