import { InvalidArgumentError, Option } from 'commander';
import { DEFAULT_ERROR_RATE, DEFAULT_MAX_DROP, type ModelPair } from '../../lib/comparison/comparison.js';
import {
  BASIC_PIVOTS,
  DEFAULT_PARAPHRASER,
  DEFAULT_TARGET,
  DEFAULT_TRANSLATOR,
} from '../../runs/expand/options.js';
import type { ResultFlags } from '../print/output.js';

export interface JobFlags extends ResultFlags {
  detach?: boolean;
  allowRemoteCode?: boolean;
}

export function positiveInteger(written: string): number {
  if (!/^[1-9]\d*$/.test(written)) throw new InvalidArgumentError('Give a whole number from 1 up.');
  return Number(written);
}

/** NaN where it is none, for the command to refuse in its own words. */
export function decimal(written: string): number {
  return written.trim() === '' ? NaN : Number(written);
}

/** Takes `a b`, `a,b` and a repeated flag alike. */
export function commaList(written: string, earlier: string[] = []): string[] {
  return [...earlier, ...written.split(',').flatMap((item) => item.trim() || [])];
}

export const RUN_ARGUMENT = "a run's id, or a name for its latest run";

export const storeOption = new Option(
  '--store <location>',
  'a folder or s3://bucket/prefix (default: .spellsweep)',
);
export const jsonOption = new Option('--json', 'print the result as JSON');
export const detachOption = new Option(
  '--detach',
  'start the run on the Temporal server, and return at once',
);
export const remoteCodeOption = new Option(
  '--allow-remote-code',
  'let models run the code that comes with them',
);
export const examplesOption = new Option('--examples <n>', 'examples for each task, or all').argParser(
  (written) => (written === 'all' ? written : positiveInteger(written)),
);
export const modelsOption = new Option(
  '--models <ids...>',
  "these models in place of the config's: names, ids or globs",
).argParser((written, earlier: string[] = []) => [...earlier, written]);
export const tasksOption = new Option(
  '--tasks <names...>',
  "these tasks in place of the config's: names, or lm-eval:NAME",
).argParser(commaList);

export interface ComparisonFlags {
  maxDrop?: number;
  errorRate?: number;
  pair?: ModelPair[];
}

export const maxDropOption = new Option(
  '--max-drop <fraction>',
  "the largest fall that is no regression: in accuracy, or as a share of the right answers' loss or of a word's probability" +
    ` (default: ${DEFAULT_MAX_DROP})`,
).argParser(decimal);

export const errorRateOption = new Option(
  '--error-rate <fraction>',
  `the chance of a false regression in a whole comparison (default: ${DEFAULT_ERROR_RATE})`,
).argParser(decimal);

export const pairOption = new Option(
  '--pair <base=run>',
  "compare only this model of the base with this one of the run's; may be repeated",
).argParser((written, earlier: ModelPair[] = []): ModelPair[] => {
  // A checkpoint's name may hold the sign itself, as in step=100, and then a spaced one divides the two.
  const ids = written.split(written.includes(' = ') ? ' = ' : '=').map((id) => id.trim());
  if (ids.length !== 2)
    throw new InvalidArgumentError('Write BASE_MODEL=RUN_MODEL, or "BASE_MODEL = RUN_MODEL".');
  return [...earlier, [ids[0], ids[1]]];
});

/** How to grow a pool. Commander parses them into the fields of `ExpandOptions`. */
export const generatorOptions = [
  new Option('--paraphraser <model>', `step 1's model (default: ${DEFAULT_PARAPHRASER})`),
  new Option('--no-paraphraser', 'leave step 1 out'),
  new Option(
    '--endpoint <url>',
    'an OpenAI-compatible server that has the paraphraser; OPENAI_API_KEY goes to those in OPENAI_BASE_URL',
  ),
  new Option('--translator <model>', `step 2's model (default: ${DEFAULT_TRANSLATOR}, non-commercial)`),
  new Option('--no-translator', 'leave step 2 out'),
  new Option(
    '--pivots <codes>',
    `languages to translate through, such as deu,fra; those after the first ${BASIC_PIVOTS} only if needed`,
  ).argParser(commaList),
  new Option(
    '--target <n>',
    `use the further pivots below this many prompts (default: ${DEFAULT_TARGET})`,
  ).argParser(positiveInteger),
  new Option('--questions', 'keep only questions (default: where every seed is one)'),
  new Option('--no-questions', 'keep statements too'),
];
