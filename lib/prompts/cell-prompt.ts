import { placeholdersIn } from '../config/templates.js';
import type { Label, Prompt, TaskConfig, TaskKind } from '../config/types.js';
import { LETTERS } from '../datasets/gold-options.js';
import { labelFinder } from '../datasets/labels.js';
import type { TaskSample } from '../datasets/load-samples.js';
import type { Sample } from '../datasets/sample.js';
import { InputError } from '../errors.js';
import { firstRepeat } from '../lists.js';
import { quote, quoteAll } from '../wording.js';

/** A prompt that is a whole context. */
export interface TemplatePrompt {
  template: string;
  /** Its own words, in the order of the frame's labels. */
  words?: string[];
  /** What fills `{choices}`, where it has words of its own. */
  choices?: string;
  answers?: 'letters';
  answer?: string;
}

/** What identifies a prompt in a cell: all that decides its texts, and nothing of where it came from. */
export type CellPrompt = string | TemplatePrompt;

export function cellPrompt({ text, template, labels, words, answers, answer }: Prompt): CellPrompt {
  if (template === undefined) return text;
  const listed = placeholdersIn(template).includes('choices') ? labels : undefined;
  return { template, words, choices: listed?.map(({ word }) => word).join(', '), answers, answer };
}

export function promptKey(prompt: CellPrompt): string {
  return JSON.stringify(
    typeof prompt === 'string'
      ? prompt
      : [prompt.template, prompt.words, prompt.choices, prompt.answers, prompt.answer],
  );
}

export function promptText(prompt: CellPrompt): string {
  return typeof prompt === 'string' ? prompt : prompt.template;
}

/** Whether a prompt's answers are the same on every row. An option's text is no class, but the letter "A" is. */
export function hasClasses(kind: TaskKind, { answers }: Pick<Prompt, 'answers'>): boolean {
  return kind === 'classification' || answers === 'letters';
}

/** Fits a task's prompts to its data: checks what only the data can tell, and puts their own words in the labels' order. */
export function fitPrompts(task: TaskConfig, { sample, labels }: TaskSample): Prompt[] {
  if (task.kind === 'choice') checkLetters(task.prompts, task.template, sample);
  const fitted = new Map<string, Prompt>();
  for (const written of task.prompts) {
    const refuse = (fault: string): Error =>
      new InputError(`The prompt ${quote(written.text)} of ${task.name} ${fault}`);
    const prompt = written.labels
      ? { ...written, words: wordsInOrder(written.labels, labels, refuse) }
      : written;
    const key = promptKey(cellPrompt(prompt));
    if (!fitted.has(key)) fitted.set(key, prompt);
  }
  return [...fitted.values()];
}

/** Refuses a row with more options than there are letters, where a prompt gives each option one. */
export function checkLetters(prompts: Prompt[], taskTemplate: string | undefined, sample: Sample): void {
  const lettered = prompts.find(
    ({ template = taskTemplate ?? '', answers }) => answers ?? placeholdersIn(template).includes('options'),
  );
  const crowded = [...sample.rows, ...(sample.demonstrations ?? [])].find(
    ({ options = [] }) => options.length > LETTERS.length,
  );
  if (!lettered || !crowded) return;
  const where = 'row' in crowded ? `${sample.source}, row ${crowded.row}` : 'A demonstration';
  throw new InputError(
    `${where} has more than ${LETTERS.length} options, and the prompt ${quote(lettered.text)} gives each a letter. ` +
      'Remove some options, or score their texts with a template that has no {options}.',
  );
}

function wordsInOrder(own: Label[], labels: Label[], refuse: (fault: string) => Error): string[] {
  const values = labels.map(({ value }) => value);
  const find = labelFinder(labels);
  const indexes = own.map(({ value }) => find(value));
  const unknown = own.find((_, index) => indexes[index] === undefined);
  if (unknown)
    throw refuse(
      `has a word for ${quote(unknown.value)}, which is not one of the labels ${quoteAll(values)}. Correct its labels.`,
    );
  const lacking = values.filter((_, label) => !indexes.includes(label));
  if (lacking.length > 0)
    throw refuse(`has no word for ${quoteAll(lacking)}. Give its labels one for each value.`);
  if (own.length > labels.length)
    throw refuse(`has two words for ${quote(own[firstRepeat(indexes)].value)}. Remove one.`);
  return labels.map((_, label) => own[indexes.indexOf(label)].word);
}
