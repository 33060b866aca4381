// A run's tasks and models as a config would write them.
import type { Pin } from '../../lib/backends/backend.js';
import type { HarnessTask } from '../../lib/config/metrics.js';
import { modelName, type ModelConfig } from '../../lib/config/types.js';
import type { Sample } from '../../lib/datasets/sample.js';
import { distinct } from '../../lib/lists.js';
import type { TaskSpec } from '../spec/spec.js';

/** A pool names one fleet's workers, and is left out. */
export function writtenModel(model: ModelConfig, pin: Pin | null): object {
  const { folder, chat, languages, endpoint, servedName } = model;
  const id = folder ?? model.id;
  return {
    id,
    name: modelName(model) === id ? undefined : modelName(model),
    revision: folder ? undefined : (pin?.revision ?? model.revision),
    dtype: endpoint ? model.dtype : (pin?.dtype ?? model.dtype),
    chat,
    languages,
    endpoint,
    servedName,
  };
}

/** `specs` are one task's languages and seeds, and `samples` theirs. The paths are relative to the config. */
export function writtenTask(
  specs: TaskSpec[],
  samples: Sample[],
  paths: { samples: string; prompts: string },
): object {
  const [task] = specs;
  const { rows, labels, demonstrations } = samples[0];
  const [{ input, fields, options }] = rows;
  const common = {
    name: task.name,
    extends: task.builtIn,
    kind: task.kind,
    examples: Math.max(...samples.map((sample) => sample.rows.length)),
    seed: seedsOf(specs),
    maxInputTokens: task.maxInputTokens,
  };
  const data = { file: paths.samples, frozen: true };
  if (task.kind === 'text') return { ...common, data };
  const values = task.written?.values ?? labels;
  return {
    ...common,
    // The names only tell which placeholders the templates may use.
    data: {
      ...data,
      text: fields && input ? 'input' : undefined,
      fields: fields && Object.keys(fields),
      options: options && 'options',
    },
    prompts: paths.prompts,
    labels: labels.length > 0 ? new Map(labels.map((word, at) => [values[at], word])) : undefined,
    template: task.template,
    answer: task.answer,
    separator: task.separator,
    languages: task.language && distinct(specs.map(({ language }) => language?.code)),
    shots: demonstrations?.length,
    chat: task.chat,
    system: task.system,
    startToken: task.noStart && false,
    perplexity: task.noPerplexity && false,
  };
}

/** `specs` are all that one `lmEval` entry gave. The pinned harness builds the same rows again. */
export function writtenLmEval(specs: TaskSpec[], entry: HarnessTask['entry'], include?: string): object {
  return {
    lmEval: entry.name,
    name: entry.as === entry.name ? undefined : entry.as,
    include,
    examples: entry.limit,
    seed: seedsOf(specs),
    shots: entry.shots,
    maxInputTokens: specs[0].maxInputTokens,
    startToken: !specs[0].noStart || undefined,
    perplexity: specs.some(({ noPerplexity }) => !noPerplexity) || undefined,
  };
}

/** The first release didn't record a seed, and a frozen sample needs none. */
export function seedOf({ sampleSeed = 0 }: TaskSpec): number {
  return sampleSeed;
}

function seedsOf(specs: TaskSpec[]): number | number[] {
  return specs[0].seed === undefined ? seedOf(specs[0]) : distinct(specs.map(seedOf));
}
