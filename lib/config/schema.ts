import { z } from 'zod';
import { dataSourceSchema } from './data-source.js';
import { expandSchema } from './expand.js';
import { promptListSchema } from './prompt-file.js';
import { DTYPES, TASK_KINDS } from './types.js';
import { filledText, labelMap, looseText, MAX_LABELS, section, typedScalars } from './validate.js';

export const MAX_NAME_LENGTH = 64;

function nameSchema(pattern: RegExp, characters: string): z.ZodType<string> {
  return looseText.refine(
    (name) => pattern.test(name) && name.length <= MAX_NAME_LENGTH,
    `must start with a letter or digit, and hold at most ${MAX_NAME_LENGTH} ${characters}.`,
  );
}

// Runs and pools name keys in the store and task queues.
export const keyName = nameSchema(/^[a-z\d][\w.-]*$/i, 'ASCII letters, digits, dots, dashes and underscores');
const taskName = nameSchema(
  /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_. -]*$/u,
  'letters, digits, spaces, dots, dashes and underscores',
);

export const count = z.int().min(1);
export const sampleSize = z.union([count, z.literal('all')]);
const startToken = z.boolean().optional();
const perplexity = z.boolean().optional();
const chat = z.boolean().optional();
const shots = z.int().min(0).max(1_000).optional();
const seed = z.union([z.int(), z.array(z.int()).min(1).max(100)]).optional();
const system = filledText.optional();
const languages = z.array(z.string()).min(1);

const modelSchema = section({
  id: filledText.describe('A Hugging Face Hub id, a folder, or a glob of folders.'),
  name: filledText
    .refine((name) => !/\p{Cc}/u.test(name), 'must be one line, without tabs or control characters.')
    .optional()
    .describe('Names the model in results. Default: its id.'),
  revision: filledText.optional().describe('A branch, tag or commit on the Hub.'),
  revisions: z.array(filledText).min(1).optional().describe('Several revisions, with a result for each.'),
  pool: keyName.optional().describe('The pool of workers that runs this model. Default: default.'),
  dtype: z.enum(DTYPES).optional().describe("Default: float32 on a CPU, the checkpoint's on a GPU."),
  chat: chat.describe("Uses this model's chat template."),
  languages: languages.optional().describe('Limits translation tasks to these languages for this model.'),
  endpoint: filledText.optional().describe('A server that runs this model, such as http://gpu7:8000/v1.'),
  servedName: filledText.optional().describe("The server's name for this model. Default: found in its list."),
});

export const taskSchema = section({
  name: taskName.optional().describe('Names the task in results. Needed unless it extends a built-in task.'),
  extends: z.string().optional().describe('A built-in task. Each key written here replaces its whole key.'),
  lmEval: filledText.optional().describe('A task, tag or group of lm-evaluation-harness.'),
  include: filledText.optional().describe('With lmEval: a folder of your own task files.'),
  kind: z.enum(TASK_KINDS).optional().describe('Default: classification.'),
  data: typedScalars(dataSourceSchema).optional().describe('Where the examples come from.'),
  labels: z
    .union([z.array(filledText).max(MAX_LABELS), labelMap])
    .optional()
    .describe("The labels, or a map from the data's value to the word scored. Default: the data's values."),
  prompts: z
    .union([z.string().min(1), promptListSchema])
    .optional()
    .describe('A prompt file, a list, or customary: the first prompt of a built-in task.'),
  expand: expandSchema
    .optional()
    .describe('Grows the prompts into a pool first: true, or the settings of spellsweep expand.'),
  template: z
    .string()
    .optional()
    .describe('The context around each prompt that is no whole template, with {prompt} where it goes.'),
  answer: filledText
    .optional()
    .describe('With {option} in the templates of a choice task: the text that is scored after each.'),
  separator: z
    .string()
    .optional()
    .describe('Joins context and label. Default: a space, or nothing after a quote.'),
  examples: sampleSize.optional().describe("The size of this task's sample, or all."),
  startToken: startToken.describe('False leaves out the start token, unless the tokenizer adds one itself.'),
  perplexity: perplexity.describe('False gives the context no probability, which is faster.'),
  seed: seed.describe("Chooses this task's sample and demonstrations. A list gives a result for each."),
  maxInputTokens: count
    .optional()
    .describe("Cuts longer inputs. Default: the model's position limit less 256."),
  chat: chat.describe('Uses the chat template for this task, whatever a model or the top level says.'),
  shots: shots.describe("This task's number of demonstrations."),
  shotsFrom: typedScalars(dataSourceSchema)
    .optional()
    .describe('Where the demonstrations come from. Its columns default to those of data.'),
  system: system.describe("This task's system message, in a chat."),
  languages: languages.optional().describe('ISO 639-3 codes that make a word task a translation task.'),
});

export const configSchema = section({
  $schema: z.string().optional().describe('For editors: the address of this schema.'),
  name: keyName.optional().describe("Names the run. Default: the file's name."),
  store: looseText.optional().describe('A folder or s3://bucket/prefix. Default: .spellsweep.'),
  examples: sampleSize
    .optional()
    .describe("The size of each task's sample, or all. Default: 1000, and all of a text or lmEval task."),
  startToken: startToken.describe('False leaves out the start token, unless the tokenizer adds one itself.'),
  perplexity: perplexity.describe('False gives contexts no probability, which is faster.'),
  seed: seed.describe('Chooses the samples and demonstrations. A list gives a result for each. Default: 0.'),
  chat: chat.describe("Makes the context the user's turn in each model's chat template."),
  shots: shots.describe(
    'Demonstrations before each example, from labelled rows outside the sample. Default: 0.',
  ),
  system: system.describe('The system message of every chat.'),
  models: z
    .array(z.union([filledText, modelSchema]))
    .optional()
    .describe('Hub ids, folders, globs of folders, or maps with an id.'),
  tasks: z
    .array(z.union([z.string(), taskSchema]))
    .optional()
    .describe('Built-in tasks by name, or your own.'),
  shard: section({ prompts: count.optional(), examples: count.optional() })
    .optional()
    .describe('The most prompts and examples in one shard. Changes the speed, not the results.'),
  familySize: count.optional().describe('What the Bonferroni correction divides 0.05 by.'),
  fresh: z.boolean().optional().describe('Scores every cell again instead of reusing stored ones.'),
});

export type WrittenModel = z.output<typeof modelSchema>;
export type WrittenTask = z.output<typeof taskSchema>;
