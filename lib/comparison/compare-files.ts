// Compares the answers that two runs of `predict` wrote, with one batch of the later one in memory at a time.
import { hash } from 'node:crypto';
import type { MeasuredModel, MeasuredTask } from '../analysis/measured-task.js';
import { modelName, type Label } from '../config/types.js';
import { goldFor, type Example } from '../datasets/sample.js';
import { sumOf } from '../lists.js';
import { count, counted } from '../wording.js';
import { intervalOfMean, type Unjudged } from './compare-result.js';
import type { ChangedPredictions, Difference, Uncompared } from './comparison.js';
import { accuracyEvidence, type PairedRow } from './evidence.js';
import { passagesOf } from './passages.js';

/** Some rows of a file, with the one answer that each got. */
export interface AnsweredRows {
  /** Its rows have their gold answers. */
  measured: MeasuredTask;
  /** What the file calls the answers: the labels' words, or the options' letters. */
  classes: string[];
  /** A choice task has none. */
  labels: Label[];
  /** For each row, its answer's index in `classes`. */
  answers: number[];
  /** For each row, whether the file leaves that answer out as too unsure. */
  unsure?: boolean[];
  /** For each row, whether the fit or the shots have seen its label. */
  learnt: boolean[];
}

/** One row's answer and gold answer, by their names. */
interface RowAnswer {
  answer: string;
  gold?: string;
  isLearnt: boolean;
}

export function answerAt({ measured, classes, answers, learnt }: AnsweredRows, row: number): RowAnswer {
  const gold = goldFor(measured.sample.rows[row], answers[row]);
  return {
    answer: classes[answers[row]],
    gold: gold === undefined ? undefined : classes[gold],
    isLearnt: learnt[row],
  };
}

/** A row is the same whether a run read its text as the input or as a field. The key is short, for there may be millions. */
function rowKey({ input, fields = {}, options }: Example): string {
  const texts = [input, ...Object.values(fields)].filter(Boolean).sort();
  return hash('sha256', JSON.stringify([texts, options]), 'buffer').toString('latin1', 0, 12);
}

/** The base's answers, to be paired with another run's rows. A repeated row is paired as often as both have it. */
export class BaseAnswers {
  rows = 0;
  model?: MeasuredModel;
  private labels: Label[] = [];
  private readonly unpaired = new Map<string, RowAnswer | { all: RowAnswer[]; next: number }>();

  static async read(batches: AsyncIterable<AnsweredRows>): Promise<BaseAnswers> {
    const base = new BaseAnswers();
    // Rows with the same answers share an object.
    const known = new Map<string, RowAnswer>();
    for await (const batch of batches) {
      [base.model, base.labels] = [batch.measured.model, batch.labels];
      batch.measured.sample.rows.forEach((row, index) => {
        const kind = `${batch.answers[index]} ${goldFor(row, batch.answers[index])} ${batch.learnt[index]}`;
        if (!known.has(kind)) known.set(kind, answerAt(batch, index));
        base.add(rowKey(row), known.get(kind) as RowAnswer);
      });
    }
    return base;
  }

  /** The base's answer to the same row, which is then taken. */
  take(row: Example): RowAnswer | undefined {
    const key = rowKey(row);
    const found = this.unpaired.get(key);
    if (found && 'all' in found) return found.all[found.next++];
    this.unpaired.delete(key);
    return found;
  }

  /** What the run calls the base's answers. Where it has other words for the same values of the data, those go together. */
  namesIn({ labels }: AnsweredRows): (name: string) => string {
    const isAlike = (part: keyof Label): boolean =>
      labels.length === this.labels.length &&
      labels.every((label) => this.labels.some((own) => own[part] === label[part]));
    if (isAlike('word') || !isAlike('value')) return (name) => name;
    const words = new Map(labels.map(({ value, word }) => [value, word]));
    const names = new Map(this.labels.map(({ value, word }) => [word, words.get(value)]));
    return (name) => names.get(name) ?? name;
  }

  private add(key: string, answer: RowAnswer): void {
    const found = this.unpaired.get(key);
    if (found && 'all' in found) found.all.push(answer);
    else this.unpaired.set(key, found ? { all: [found, answer], next: 0 } : answer);
    this.rows++;
  }
}

/** Compares two files' answers on the rows that both have, or says why they can't be. */
export async function compareFiles(
  baseBatches: AsyncIterable<AnsweredRows>,
  batches: AsyncIterable<AnsweredRows>,
): Promise<Unjudged | Uncompared> {
  const base = await BaseAnswers.read(baseBatches);
  const tally = new PairTally();
  let last: MeasuredTask | undefined;
  let rows = 0;
  for await (const batch of batches) {
    const rename = base.namesIn(batch);
    last = batch.measured;
    rows += last.sample.rows.length;
    const passages = passagesOf(last.sample.rows);
    last.sample.rows.forEach((row, index) => {
      const before = base.take(row);
      if (before) tally.add(before, answerAt(batch, index), rename, passages[index]);
    });
  }
  const { model, task } = last as MeasuredTask;
  const baseModel = base.model as MeasuredModel;
  const name = { model: modelName(model), task };
  const shared = tally.changed.length;
  if (shared === 0)
    return { ...name, reason: 'The runs share no row. Label the same texts, read from the same columns.' };
  const accuracy = tally.accuracy();
  const notes = [
    shared < Math.max(base.rows, rows) &&
      `Compared on ${counted(shared, 'shared row')}: the base has ${count(base.rows)}, the run ${count(rows)}.`,
    ...tally.notes(),
  ];
  return {
    ...name,
    answers: 'fit',
    baseModel: modelName(baseModel),
    revision: model.revision,
    baseRevision: baseModel.revision,
    examples: shared,
    labelledExamples: tally.judged.length,
    evidence: accuracy ? [accuracyEvidence(tally.judged)] : [],
    accuracy,
    score: null,
    perplexity: null,
    changedPredictions: tally.changes(),
    prompts: [],
    notes: notes.filter((note) => note !== false),
  };
}

class PairTally {
  /** For each shared row, 1 where its answer changed. */
  readonly changed: number[] = [];
  /** The rows that are judged, with 1 for a right answer. */
  readonly judged: PairedRow[] = [];
  private readonly moves = new Map<string, ChangedPredictions['moves'][number]>();
  private readonly odd = { learnt: 0, borrowed: 0, relabelled: 0 };

  add(base: RowAnswer, run: RowAnswer, rename: (name: string) => string, passage: number): void {
    const answer = rename(base.answer);
    this.changed.push(Number(answer !== run.answer));
    if (answer !== run.answer) {
      const key = JSON.stringify([base.answer, run.answer]);
      this.moves.set(key, {
        from: base.answer,
        to: run.answer,
        cells: (this.moves.get(key)?.cells ?? 0) + 1,
      });
    }
    const baseGold = base.gold === undefined ? undefined : rename(base.gold);
    if ((baseGold ?? run.gold) === undefined) return;
    if (base.isLearnt || run.isLearnt) return void this.odd.learnt++;
    if (baseGold === undefined || run.gold === undefined) this.odd.borrowed++;
    else if (baseGold !== run.gold) this.odd.relabelled++;
    const [before, after] = [answer === (baseGold ?? run.gold), run.answer === (run.gold ?? baseGold)];
    this.judged.push({ passage, base: Number(before), run: Number(after) });
  }

  accuracy(): Difference | null {
    const { judged } = this;
    if (judged.length === 0) return null;
    const gains = judged.map(({ base, run }) => run - base);
    const sums = [sumOf(judged, ({ base }) => base), sumOf(judged, ({ run }) => run), sumOf(gains, Number)];
    const [base, run, difference] = sums.map((sum) => sum / judged.length);
    return { base, run, difference, interval: intervalOfMean(gains) };
  }

  changes(): ChangedPredictions {
    const moves = [...this.moves.values()].sort((a, b) => b.cells - a.cells);
    const cells = sumOf(moves, (move) => move.cells);
    const { changed } = this;
    return {
      cells,
      share: cells / changed.length,
      interval: intervalOfMean(changed),
      examples: cells,
      moves,
    };
  }

  notes(): (string | false)[] {
    const { learnt, borrowed, relabelled } = this.odd;
    return [
      learnt > 0 && `Both accuracies leave out ${counted(learnt, 'labelled row')} that a run learnt from.`,
      borrowed > 0 && `Only one run has a label for ${counted(borrowed, 'row')}. Both are judged by it.`,
      relabelled > 0 &&
        `The gold label differs on ${counted(relabelled, 'row')}. Each run is judged by its own.`,
      this.judged.length + learnt === 0 && 'No shared row is labelled, so nothing is judged.',
    ];
  }
}
