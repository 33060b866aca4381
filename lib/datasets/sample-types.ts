import type { Demonstration } from '../scoring/frame.js';

/** One sampled row. A repeated input stays as several rows. */
export interface SampleRow {
  /** The text, with its outer white space removed. */
  input: string;
  /** Classification: the gold label's place in `Sample.labels`. Absent on an unlabelled row. */
  gold?: number;
  /** Word prediction: the word to predict. Absent on an unlabelled row. */
  target?: string;
  /** Where the row stands in its source, for messages and exports, counted from 1. */
  row: number;
}

/** The examples of one task, or of one language of a translation task, in sample order. */
export interface Sample {
  rows: SampleRow[];
  /** Classification: the words scored, in written order. Empty for word prediction. */
  labels: string[];
  /** The source in words, with no folder or credential in it: `tickets.csv`, `fancyzhx/ag_news (test)`. */
  source: string;
  /** Rows with text in the whole source. */
  available: number;
  /** Rows skipped for having no text. */
  skipped: number;
  /** Few-shot only: labelled rows outside the sample. */
  demonstrations?: Demonstration[];
}
