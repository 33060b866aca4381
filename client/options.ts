// The options that each public function takes. TypeScript refuses others only in a literal, and JavaScript never does.
import { InputError } from '../lib/errors.js';
import { suggest } from '../lib/wording.js';
import type { GcOptions } from '../runs/cleanup/collect.js';
import type { ExpandOptions } from '../runs/expand/options.js';
import type { PredictOptions } from '../runs/predict/recipe.js';
import type { SelectOptions } from '../runs/select/prepare.js';
import type { TaskOptions } from '../runs/start/one-task.js';
import type { PlanOptions } from '../runs/sweep/plan.js';
import type { CancelOptions } from './cancel.js';
import type { CellOptions, CompareOptions } from './results.js';
import type { RunOptions } from './run.js';

/** `true`, or the keys of an option that may be an object. */
interface Known {
  [key: string]: true | Known;
}

/** With `satisfies`, an option that a type gains must be listed here. */
type All<T> = Known & Record<keyof T, true | Known>;

function keys<Key extends string>(...names: Key[]): Record<Key, true> {
  return Object.fromEntries(names.map((name) => [name, true])) as Record<Key, true>;
}

export const COMMON = keys('store', 'onEvent', 'signal');
export const JOB = { ...COMMON, ...keys('allowRemoteCode') };
export const RUN = { ...JOB, ...keys('examples', 'models', 'tasks') } satisfies All<RunOptions>;
export const PLAN = { ...RUN, ...keys('show') } satisfies All<PlanOptions>;
export const CANCEL = { ...COMMON, ...keys('force') } satisfies All<CancelOptions>;
export const GC = { ...COMMON, ...keys('dryRun', 'grace') } satisfies All<GcOptions>;
export const COMPARE = { ...COMMON, ...keys('maxDrop', 'errorRate', 'pairs') } satisfies All<CompareOptions>;

const GROWING = {
  ...keys('paraphraser', 'endpoint', 'translator', 'pivots', 'target', 'questions', 'example'),
} satisfies All<Omit<ExpandOptions, 'labels' | 'pool'>>;
export const EXPAND = { ...JOB, ...GROWING, ...keys('labels', 'pool') } satisfies All<ExpandOptions>;

const TASK = {
  ...JOB,
  ...keys('model', 'revision', 'dtype', 'pool', 'endpoint', 'servedName', 'chat', 'system'),
  ...keys('labels', 'text', 'label', 'fields', 'options', 'data', 'seed', 'maxInputTokens'),
  ...keys('prompts', 'template', 'answers', 'separator', 'shots', 'shotsFrom', 'k', 'calibrate'),
} satisfies All<TaskOptions>;
export const SELECT = {
  ...TASK,
  ...keys('examples', 'by', 'tolerance', 'exhaustive'),
  expand: GROWING,
} satisfies All<SelectOptions>;
export const PREDICT = {
  ...TASK,
  ...keys('train', 'run', 'prompt', 'priors', 'minConfidence', 'out'),
} satisfies All<PredictOptions>;

export const CELLS = {
  ...COMMON,
  ...keys('result', 'prompt', 'wrong', 'from'),
  base: keys('run', 'model'),
} satisfies All<CellOptions>;

/** The same function, which first refuses an option that it doesn't know. Its options are the argument at `index`. */
export function checked<F extends (...args: never[]) => Promise<unknown>>(
  call: F,
  index: number,
  known: Known,
): F {
  const checking = async (...args: never[]): Promise<unknown> => {
    const options: unknown = args[index];
    if (options !== undefined && !isObject(options))
      throw new InputError(`${call.name}: its argument ${index + 1} must be an object of options.`);
    refuseUnknown(call.name, options, known);
    return call(...args);
  };
  return Object.defineProperty(checking, 'name', { value: call.name }) as F;
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function refuseUnknown(name: string, options: unknown, known: Known, within = ''): void {
  for (const [key, value] of isObject(options) ? Object.entries(options) : []) {
    const own = Object.hasOwn(known, key) && known[key];
    if (own === true || value === undefined) continue;
    if (own) {
      refuseUnknown(name, value, own, `${within}${key}.`);
      continue;
    }
    const outer = Object.keys(known).find((other) => Object.hasOwn(Object(known[other]) as object, key));
    const fix = outer ? `Did you mean "${outer}: { ${key} }"?` : suggest(key, Object.keys(known));
    throw new InputError(`${name} has no option "${within}${key}". ${fix}`);
  }
}
