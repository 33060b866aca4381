import { crc32 } from 'node:zlib';
import type { Interval } from '../analysis/results.js';
import { goldFor, type SampleRow } from '../datasets/sample.js';
import { highest, sumOf } from '../lists.js';
import type { Calibration } from '../selection/choices.js';
import { judged } from '../selection/compare-selectors.js';
import type { ClassShare } from './class-shares.js';

const UNCERTAIN_ROWS = 20;
const ROWS_TO_LABEL = 20;
const SHOWN_CHARACTERS = 300;

// These are parts of a summary, which is stored for ever: add fields, never rename them.

export interface UncertainRow {
  row: number;
  /** The start of its text. */
  input: string;
  prediction: string;
  probability: number;
  /** Its label in the data. */
  label?: string;
}

/** The answers against the data's labels, on the rows that were not learnt from. */
export interface Evaluation {
  rows: number;
  /** Wilson's, at 95%, of the accuracy. */
  interval: Interval;
  /** What always giving the commonest of those rows' labels would reach. */
  commonest: { label: string; accuracy: number; interval: Interval };
  /** For each label in the data, how many of its rows got each answer. Both are in the order of `counts`. */
  confusion: number[][];
}

/** What a run of `predict` answered. */
export interface Labelling {
  /** Those that the answers rest on. */
  prompts: string[];
  calibration: Calibration;
  fit: {
    /** `prompts` is the mean of the calibrated prompts. */
    method: 'ensemble' | 'prompts';
    /** The rows that it was learnt from, and how many of those had a label to learn. */
    rows: number;
    labelledRows: number;
    /** The run that learnt it, where that is another. */
    run?: string;
    /** Of an ensemble: how far its single prompts back its answers, from 0 for chance to 1. */
    agreement?: number;
  };
  /** The rows that got a label, those without text, and those that were too unsure to get one. */
  rows: { labelled: number; skipped: number; unsure?: number };
  /** By label, or by the option's letter. */
  counts: { label: string; rows: number }[];
  /** Each class's estimated share of all rows with text. Options have none. */
  shares?: ClassShare[];
  /** These two are present where the data has labels that were not learnt from. */
  accuracy?: number;
  evaluation?: Evaluation;
  /** The least certain first. */
  leastCertain: UncertainRow[];
  /** Where the answers are poor or doubtful: random rows to label and learn from. Empty if the file has labels enough. */
  toLabel?: number[];
  /** In half precision: the mean error in a token's log-probability. */
  rounding?: number;
  warnings: string[];
}

/** Counts a file's answers as they come, in memory that doesn't grow with the file. */
export class AnswerTally {
  private readonly counts: number[];
  private readonly confusion: number[][];
  private readonly uncertain: UncertainRow[] = [];
  private readonly drawn: { key: number; row: number }[] = [];

  constructor(private readonly classes: string[]) {
    this.counts = classes.map(() => 0);
    this.confusion = classes.map(() => classes.map(() => 0));
  }

  /** Rows without a label, drawn at random. They teach a fit more than its least certain do, and tell the shares too. */
  get toLabel(): number[] {
    return this.drawn.map(({ row }) => row).sort((a, b) => a - b);
  }

  /** A row that `isLearnt` counts for nothing in the accuracy, and one that `isUnsure` has no answer to count. */
  add(row: SampleRow, answer: number, probability: number, isLearnt: boolean, isUnsure = false): void {
    const { classes, uncertain, drawn } = this;
    const gold = goldFor(row, answer);
    if (!isUnsure) this.counts[answer]++;
    if (gold !== undefined && !isLearnt && !isUnsure) this.confusion[gold][answer]++;
    const key = gold === undefined ? crc32(`${row.row} ${row.input}`) : Infinity;
    if (key < (drawn.at(ROWS_TO_LABEL - 1)?.key ?? Infinity)) {
      drawn.push({ key, row: row.row });
      drawn.sort((a, b) => a.key - b.key).splice(ROWS_TO_LABEL);
    }
    if (probability >= (uncertain.at(UNCERTAIN_ROWS - 1)?.probability ?? Infinity)) return;
    const names = row.options ?? classes;
    const text = row.fields ? [row.input, ...Object.values(row.fields)].join(' ').trim() : row.input;
    uncertain.push({
      row: row.row,
      input: text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS).toWellFormed()}…` : text,
      prediction: names[answer],
      probability,
      label: row.gold === undefined ? undefined : names[row.gold],
    });
    uncertain.sort((a, b) => a.probability - b.probability).splice(UNCERTAIN_ROWS);
  }

  result(): Pick<Labelling, 'counts' | 'accuracy' | 'evaluation' | 'leastCertain'> {
    const { classes, confusion } = this;
    const counts = classes.map((label, index) => ({ label, rows: this.counts[index] }));
    const sizes = confusion.map((answers) => sumOf(answers, (rows) => rows));
    const rows = sumOf(sizes, (size) => size);
    if (rows === 0) return { counts, leastCertain: this.uncertain };
    const { accuracy, interval } = judged(
      sumOf([...confusion.entries()], ([label, answers]) => answers[label]),
      rows,
    );
    const [largest] = highest(sizes, 1);
    const commonest = { label: classes[largest], ...judged(sizes[largest], rows) };
    return {
      counts,
      accuracy,
      evaluation: { rows, interval, commonest, confusion },
      leastCertain: this.uncertain,
    };
  }
}
