import type { MeasuredModel, MeasuredTask } from '../analysis/measured-task.js';
import type { DataSource } from '../config/data-source.js';
import type { Prompt, TaskKind } from '../config/types.js';
import { InputError } from '../errors.js';
import { hasClasses } from '../prompts/cell-prompt.js';
import { listed, suggest } from '../wording.js';

/**
 * Perplexity is the selector of Gonen et al., and accuracy is the only one that reads labels. The rest, and their
 * names, are from Yang et al. (arXiv 2305.14877).
 */
export const SELECTORS = {
  perplexity: 'perplexity',
  mi_a: 'mutual information',
  mi_ag: 'mutual information of the answers',
  ge: 'global entropy',
  ge_m: 'entropy of the mean probabilities',
  mdl_m: 'negative mean entropy',
  le: 'local entropy',
  zlp: 'agreement with the mean log-probability',
  zpm: 'agreement with the mean probability',
  zmv: 'agreement with the majority vote',
  accuracy: 'accuracy',
};
export type Selector = keyof typeof SELECTORS;
const ALL_SELECTORS = Object.keys(SELECTORS) as Selector[];
/** The selectors that need no labelled rows, which are the ones that get compared. */
export const SELECTOR_NAMES = ALL_SELECTORS.filter((name): boolean => name !== 'accuracy');

/** Prompts differ by tens of percent in perplexity, so a gap of this share hardly tells which is the better. */
export const DEFAULT_TOLERANCE = 0.01;

export const CALIBRATIONS = ['none', 'cbm', 'cc', 'pmi'] as const;
export type Calibration = (typeof CALIBRATIONS)[number];

/** What `select` was asked for. */
export interface SelectionSpec {
  k: number;
  by: Selector;
  calibration: Calibration;
  raced: boolean;
  /** A gap of this share of a prompt's value, or less, is a tie. Absent: 0. */
  tolerance?: number;
  /** The input's columns, where they were named. `predict` reads the same. */
  textColumns?: string[];
  /** And likewise those of the fields and the options. */
  columns?: Pick<DataSource, 'fields' | 'options'>;
}

export function selectorNamed(written: string): Selector {
  return named('selector', written, ALL_SELECTORS, { ppl: 'perplexity', mi: 'mi_a' });
}

export function calibrationNamed(written: string): Calibration {
  return named('calibration', written, CALIBRATIONS, { pmi_dc: 'pmi' });
}

function named<T extends string>(
  kind: string,
  written: string,
  names: readonly T[],
  aliases: Record<string, T>,
): T {
  const key = written.trim().toLowerCase().replaceAll('-', '_');
  const name = Object.hasOwn(aliases, key) ? aliases[key] : names.find((known) => known === key);
  if (name) return name;
  throw new InputError(`There is no ${kind} "${written}". ${suggest(key, names)}`);
}

export function usesContentFree(calibration: Calibration): boolean {
  return calibration === 'cc' || calibration === 'pmi';
}

/**
 * A race needs a mean of values that each depend on one cell alone, and CBM ties every cell to all other rows.
 * Accuracy's values are 0 or 1, which is too coarse for the race's t-test.
 */
export function canRace(by: Selector, calibration: Calibration): boolean {
  return by === 'perplexity' || ((by === 'le' || by === 'mdl_m') && calibration !== 'cbm');
}

/** These pool the answers of different rows, which makes sense only where an answer is a class. So does any calibration. */
const NEED_CLASSES: Selector[] = ['mi_a', 'mi_ag', 'ge', 'ge_m'];

/** The selectors and calibrations that suit a task's prompts, and its model where that is known. */
export function methodsFor(
  kind: TaskKind,
  prompts: Prompt[],
  model: Pick<MeasuredModel, 'noPerplexity'> = {},
): { selectors: Selector[]; calibrations: Calibration[] } {
  const possible = SELECTOR_NAMES.filter((name) => name !== 'perplexity' || !model.noPerplexity);
  return prompts.every((prompt) => hasClasses(kind, prompt))
    ? { selectors: possible, calibrations: [...CALIBRATIONS] }
    : { selectors: possible.filter((name) => !NEED_CLASSES.includes(name)), calibrations: ['none'] };
}

/** Refuses a selector or a calibration that doesn't suit a task's prompts. */
export function checkMethods(
  kind: TaskKind,
  prompts: Prompt[],
  { by = 'perplexity', calibration }: { by?: Selector; calibration: Calibration },
): void {
  const { selectors, calibrations } = methodsFor(kind, prompts);
  const unfit =
    by === 'accuracy' || selectors.includes(by)
      ? !calibrations.includes(calibration) && `--calibrate ${calibration}`
      : `--by ${by}`;
  if (!unfit) return;
  throw new InputError(
    `${unfit} needs answers that are classes, and some prompts here score the options' texts. ` +
      'Leave it out, or use only templates with "answers: letters".',
  );
}

/** Refuses to select by perplexity with a model that gives none, and names the selectors that work. */
export function checkModel(
  { model, kind, prompts, sample }: Pick<MeasuredTask, 'model' | 'kind' | 'prompts' | 'sample'>,
  { by, calibration }: Pick<SelectionSpec, 'by' | 'calibration'>,
): void {
  if (by !== 'perplexity' || !model.noPerplexity) return;
  const problem = `${model.id} gives no perplexity, which is what select ranks by unless --by names another selector.`;
  if (kind === 'word')
    throw new InputError(
      `${problem} None suits a word task: rank its prompts by score with \`spellsweep run\`.`,
    );
  const { selectors } = methodsFor(kind, prompts, model);
  const raced = selectors.filter((name) => canRace(name, calibration));
  const advice = [
    `These work: ${selectors.join(', ')}.`,
    raced.length > 0 && `Of them, ${listed(raced)} are raced.`,
    kind === 'classification' && sample.labels.length === 0 && 'All need --labels.',
  ];
  throw new InputError([problem, ...advice.filter(Boolean)].join(' '));
}
