// A model's results in the JSON of lm-evaluation-harness, which other tools read.
import { taskName, type GroupResult, type Metrics } from '../analysis/results.js';
import { HARNESS_VERSION, isAccuracy, isHigherBetter } from '../config/metrics.js';
import { groupBy } from '../lists.js';
import type { Summary, TaskResult } from '../summary/summary.js';
import { folderName } from './folder-name.js';

/** The width of a 95% interval, in standard errors. */
const WIDTH = 3.92;
/** The harness gives these no standard error. */
const WITHOUT_ERROR = ['word_perplexity', 'byte_perplexity', 'bits_per_byte'];

export interface HarnessResults {
  /** Where the harness's `--output_path` would have it, below that folder. */
  file: string;
  json: object;
}

/** One for each model. */
export function harnessResults(summary: Summary): HarnessResults[] {
  return groupBy(summary.results, ({ model }) => model).map((results) => {
    const { model, modelId = model, revision, dtype, parameters } = results[0];
    const groups = (summary.groups ?? []).filter((group) => group.model === model);
    const groupName = ({ name, seed }: Pick<GroupResult, 'name' | 'seed'>): string =>
      taskName({ task: name, seed });
    const byTask = <T>(read: (result: TaskResult) => T) =>
      Object.fromEntries(results.map((own) => [taskName(own), read(own)]));
    const byGroup = <T>(read: (group: GroupResult) => T) =>
      Object.fromEntries(groups.map((own) => [groupName(own), read(own)]));
    const directions = ({ metrics = {} }: Partial<Metrics>) =>
      Object.fromEntries(Object.keys(metrics).map((name) => [name, isHigherBetter(name)]));
    const ofGroups = byGroup((own) => entryOf(groupName(own), own, false));
    const json = {
      results: { ...byTask((own) => entryOf(taskName(own), own, own.prompts.length === 1)), ...ofGroups },
      ...(groups.length > 0 && { groups: ofGroups }),
      group_subtasks: byGroup(({ children, seed }) => children.map((name) => groupName({ name, seed }))),
      configs: byTask(({ lmEval, task, shots = 0 }) => ({ task: lmEval?.task ?? task, num_fewshot: shots })),
      versions: byTask(({ lmEval }) => lmEval?.version ?? null),
      'n-shot': byTask(({ shots = 0 }) => shots),
      higher_is_better: { ...byTask(directions), ...byGroup(directions) },
      'n-samples': byTask(({ availableRows, examples }) => ({
        original: availableRows,
        effective: examples,
      })),
      config: {
        model: 'spellsweep',
        model_args: `pretrained=${modelId},dtype=${dtype}`,
        model_num_parameters: parameters,
        model_dtype: dtype,
        model_sha: revision,
      },
      date: Date.parse(summary.createdAt) / 1000,
      lm_eval_version: HARNESS_VERSION,
      model_source: 'spellsweep',
      model_name: model,
      model_name_sanitized: folderName(model),
    };
    const time = summary.createdAt.replaceAll(':', '-').replace(/Z$/, '000');
    return { file: `${folderName(model)}/results_${time}.json`, json };
  });
}

/** With `ofRows`, each row is right or wrong, and an accuracy's error has the harness's formula. */
function entryOf(name: string, own: TaskResult | GroupResult, ofRows: boolean): object {
  const { examples, metricIntervals } = own;
  const rows = 'labelledExamples' in own && !own.lmEval ? own.labelledExamples : examples;
  // Earlier releases gave a result only its accuracy.
  const metrics = own.metrics ?? {
    acc: ('averageAccuracy' in own ? own.averageAccuracy : null) ?? undefined,
  };
  const values = Object.entries(metrics).flatMap(([metric, value]): [string, unknown][] => {
    if (value === undefined) return [];
    const interval = WITHOUT_ERROR.includes(metric) ? undefined : metricIntervals?.[metric];
    const exact =
      ofRows && isAccuracy(metric) && rows > 1 ? Math.sqrt((value * (1 - value)) / (rows - 1)) : undefined;
    const error = exact ?? (interval ? (interval[1] - interval[0]) / WIDTH : 'N/A');
    return [
      [`${metric},none`, value],
      [`${metric}_stderr,none`, error],
    ];
  });
  return { name, alias: name, sample_len: rows, ...Object.fromEntries(values) };
}
