import type { ByPaperModel } from './models.js';

// The numbers printed in Gonen et al., "Demystifying Prompts in Language Models via Perplexity Estimation",
// as printed: accuracies in percent, and stars before a significant correlation.

/** Rows by built-in task or by language. */
export type PrintedRows = Partial<Record<string, string[]>>;

/** Table 3: the pool's size after steps 0, 1 and 2. */
export const POOL_SIZES: PrintedRows = {
  translation: ['12', '59', '118'],
  antonyms: ['12', '85', '176'],
  cola: ['4', '27', '144'],
  newspop: ['13', '43', '119'],
  ag_news: ['4', '23', '108'],
  imdb: ['10', '45', '178'],
  dbpedia: ['8', '23', '103'],
  emotion: ['4', '14', '94'],
  tweet_offensive: ['5', '41', '119'],
};

/** Table 5: Pearson and Spearman against score, the same against accuracy, Avg Acc and Acc 50%. */
export const CORRELATIONS: ByPaperModel<PrintedRows> = {
  'OPT 175B': {
    antonyms: ['**-0.41', '**-0.53'],
    cola: ['-0.15', '-0.14', '-0.04', '-0.02', '47.7', '57.1'],
    newspop: ['*-0.24', '**-0.26', '*-0.20', '-0.18', '66.4', '72.9'],
    ag_news: ['**-0.63', '**-0.68', '**-0.77', '**-0.81', '57.5', '68.7'],
    imdb: ['**0.35', '**0.40', '0.14', '*0.20', '86.2', '91.0'],
    dbpedia: ['**-0.50', '**-0.44', '**-0.51', '**-0.42', '46.7', '55.2'],
    emotion: ['-0.14', '-0.19', '**-0.30', '**-0.32', '16.4', '23.0'],
    tweet_offensive: ['*-0.19', '0.07', '0.18', '*0.23', '51.3', '55.8'],
  },
  'BLOOM 176B': {
    antonyms: ['**-0.37', '**-0.23'],
    cola: ['0.07', '0.11', '**-0.25', '**-0.26', '55.5', '65.6'],
    newspop: ['**-0.50', '**-0.42', '**-0.59', '**-0.51', '78.9', '87.8'],
    ag_news: ['**-0.62', '**-0.54', '**-0.44', '**-0.44', '50.3', '59.4'],
    imdb: ['0.04', '0.09', '-0.08', '-0.14', '89.3', '92.2'],
    dbpedia: ['**-0.47', '*-0.27', '**-0.35', '*-0.21', '27.2', '33.4'],
    emotion: ['**-0.33', '**-0.42', '**-0.48', '**-0.55', '29.3', '31.7'],
    tweet_offensive: ['0.14', '*0.24', '*-0.20', '-0.03', '41.6', '46.2'],
  },
  'OPT 30B': {
    antonyms: ['**-0.54', '**-0.70'],
    cola: ['-0.05', '0.03', '-0.13', '0.02', '32.2', '35.5'],
    newspop: ['*-0.23', '*-0.25', '*-0.18', '-0.12', '60.3', '66.6'],
    ag_news: ['**-0.66', '**-0.71', '**-0.81', '**-0.80', '49.3', '60.7'],
    imdb: ['-0.06', '*0.17', '0.04', '**0.22', '81.6', '86.1'],
    dbpedia: ['**-0.41', '**-0.34', '*-0.21', '*-0.25', '35.9', '42.4'],
    emotion: ['0.00', '-0.03', '0.18', '0.13', '12.3', '16.2'],
    tweet_offensive: ['**-0.44', '**-0.39', '-0.11', '-0.05', '54.6', '60.2'],
  },
  'OPT 1.3B': {
    antonyms: ['**-0.45', '**-0.53'],
    cola: ['**-0.39', '**-0.36', '-0.09', '*-0.19', '60.3', '65.9'],
    newspop: ['**0.33', '*0.21', '-0.07', '-0.07', '37.6', '40.3'],
    ag_news: ['**-0.33', '**-0.29', '**-0.56', '**-0.49', '31.9', '37.6'],
    imdb: ['-0.11', '-0.07', '**0.24', '**0.22', '86.0', '89.1'],
    dbpedia: ['-0.16', '-0.14', '-0.02', '-0.01', '8.7', '9.2'],
    emotion: ['0.08', '0.08', '**-0.29', '**-0.30', '7.0', '9.1'],
    tweet_offensive: ['**-0.42', '**-0.35', '**-0.50', '**-0.38', '58.6', '62.6'],
  },
};

/** Table 6: Pearson and Spearman against score. The stars follow its caption. */
export const TRANSLATION: ByPaperModel<PrintedRows> = {
  'OPT 175B': {
    ita: ['**-0.44', '**-0.57'],
    spa: ['**-0.47', '**-0.61'],
    cat: ['**-0.47', '**-0.58'],
    fra: ['**-0.48', '**-0.57'],
    deu: ['**-0.44', '**-0.60'],
    fin: ['**-0.44', '**-0.62'],
    por: ['**-0.45', '**-0.62'],
    eus: ['**-0.47', '**-0.61'],
    tur: ['**-0.44', '**-0.62'],
  },
  'BLOOM 176B': {
    ita: ['**-0.37', '**-0.63'],
    spa: ['**-0.51', '**-0.66'],
    cat: ['*-0.24', '**-0.31'],
    fra: ['**-0.48', '**-0.64'],
    deu: ['**-0.46', '**-0.65'],
    fin: ['**-0.34', '**-0.56'],
    por: ['**-0.46', '**-0.61'],
    eus: ['**-0.45', '**-0.61'],
    tur: ['**-0.33', '**-0.62'],
    jpn: ['**-0.33', '*-0.26'],
    arb: ['**-0.36', '**-0.47'],
    rus: ['**-0.54', '**-0.69'],
    kor: ['**-0.42', '**-0.58'],
    ell: ['**-0.40', '**-0.51'],
  },
};

/** Table 8, on OPT 175B: Pearson and Spearman against score before removing noisy prompts, and after. */
export const NOISY: PrintedRows = {
  ag_news: ['-0.63', '-0.68', '-0.62', '-0.54'],
  ita: ['-0.44', '-0.58', '-0.44', '-0.57'],
  spa: ['-0.47', '-0.61', '-0.47', '-0.61'],
  cat: ['-0.45', '-0.57', '-0.47', '-0.58'],
  fra: ['-0.47', '-0.57', '-0.48', '-0.57'],
  deu: ['-0.43', '-0.60', '-0.44', '-0.60'],
  fin: ['-0.41', '-0.60', '-0.44', '-0.62'],
  por: ['-0.43', '-0.61', '-0.45', '-0.62'],
  eus: ['-0.45', '-0.60', '-0.47', '-0.61'],
  tur: ['-0.43', '-0.61', '-0.44', '-0.62'],
};

/** Table 10: accuracy of the three lowest-perplexity prompts, of the seeds, and the difference. */
export const SPELL: ByPaperModel<PrintedRows> = {
  'OPT 175B': {
    cola: ['51.7', '48.5', '3.1'],
    newspop: ['80.6', '70.4', '10.2'],
    ag_news: ['68.4', '61.9', '6.5'],
    imdb: ['90.4', '88.9', '1.4'],
    dbpedia: ['46.0', '51.7', '-5.7'],
    emotion: ['21.6', '22.6', '-1.1'],
    tweet_offensive: ['48.4', '50.6', '-2.3'],
  },
  'BLOOM 176B': {
    cola: ['64.5', '60.9', '3.6'],
    newspop: ['90.0', '80.0', '10.0'],
    ag_news: ['51.0', '63.5', '-12.5'],
    imdb: ['91.3', '88.8', '2.5'],
    dbpedia: ['31.2', '30.2', '1.0'],
    emotion: ['35.8', '32.1', '3.6'],
    tweet_offensive: ['48.6', '40.8', '7.8'],
  },
};

/** Section 7.1: the average gain, and the standard deviations within the selected prompts and the seeds. */
export const SPELL_AVERAGE: ByPaperModel<string[]> = {
  'OPT 175B': ['1.8', '5.07', '6.86'],
  'BLOOM 176B': ['2.3', '2.6', '7.47'],
};

/** Section 6.1: the overlap of two languages' ten best prompts, by perplexity and by score. */
export const LANGUAGE_OVERLAP: ByPaperModel<string[]> = {
  'OPT 175B': ['8.6', '7'],
  'BLOOM 176B': ['8.4', '6.5'],
};

/** Section 6.3: the overlap of OPT 175B's and BLOOM's ten best prompts, by perplexity and by accuracy. */
export const MODEL_OVERLAP = ['7.1', '3.1'];

/** Whether a result is of one of the paper's nine tasks, or of a task that extends one. Only then do its numbers apply. */
export function isPapersTask({ builtIn = '' }: { builtIn?: string }): boolean {
  return builtIn === 'translation' || Object.hasOwn(CORRELATIONS['OPT 175B'] ?? {}, builtIn);
}

/** Whether all the named tasks of a run are the paper's. */
export function arePapersTasks(results: { task: string; builtIn?: string }[], tasks: string[]): boolean {
  return results.filter(({ task }) => tasks.includes(task)).every(isPapersTask);
}

/** Whether the named tasks of a run are the paper's seven classification tasks, which its averages are over. */
export function areAllClassifications(
  results: { task: string; builtIn?: string }[],
  tasks: string[],
): boolean {
  const builtIns = tasks.map((task) => results.find((result) => result.task === task)?.builtIn);
  const all = Object.keys(SPELL['OPT 175B'] ?? {});
  return tasks.length === all.length && all.every((task) => builtIns.includes(task));
}

/** A sentence of a table's note that is there only where the run has one of the paper's tasks. */
export function paperNote(results: { builtIn?: string }[], sentence: string): string {
  return results.some(isPapersTask) ? ` ${sentence}` : '';
}
