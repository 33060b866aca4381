import { DEFAULT_TEMPLATE, fillTemplate } from '../config/templates.js';
import { PYTHON_SPACE } from '../datasets/python-space.js';
import { LETTERS } from '../datasets/gold-options.js';
import type { Example } from '../datasets/sample.js';
import type { CellPrompt } from './cell-prompt.js';
import type { TaskFrame } from './frame.js';

const PLACEHOLDER = /\{(\w+)\}/g;
const SPACE = new RegExp(PYTHON_SPACE);

/** Fills placeholders in one pass, so that braces and `$&` in the values stay text. Unknown names stay too. */
export function fillPlaceholders(text: string, values: Record<string, string | undefined>): string {
  return text.replace(PLACEHOLDER, (written, name: string) =>
    Object.hasOwn(values, name) ? (values[name] ?? written) : written,
  );
}

export function capitalize(word: string): string {
  return word.replace(/^./su, (first) => first.toUpperCase());
}

/** One context of a cell, with the answers that follow it. */
export interface Rendered {
  /** The solved examples that are shown first. */
  demonstrations: { context: string; answer: string }[];
  /** The text whose perplexity is measured, and that the answers follow. */
  context: string;
  /** The texts that are scored after the context. */
  answers: string[];
  /** How many of the context's first characters other rows are likely to have too. */
  shared?: number;
  /** It gives its answers' scores without the row's context, which are kept apart from the others. */
  alone?: true;
}

/**
 * Turns a frame, a prompt and an example into a cell's questions. Every kind of task goes through it. Their answers
 * are the cell's, in order. Most cells have one question, but each option may make a context of its own.
 */
export function renderCell(frame: TaskFrame, prompt: CellPrompt, example: Example): Rendered[] {
  const { harness } = frame;
  const demonstrations = (frame.demonstrations ?? []).map((shown) => {
    const gold = shown.gold ?? frame.labels?.indexOf(shown.label);
    if (gold === undefined) return { context: contextOf(frame, prompt, shown), answer: shown.label };
    const pairs = questionsOf(frame, prompt, shown).flatMap(({ context, answers }) =>
      answers.map((answer) => ({ context, answer })),
    );
    return pairs[gold];
  });
  const questions = questionsOf(frame, prompt, example);
  if (!harness) return questions.map(({ context, answers }) => ({ demonstrations, context, answers }));

  const { lead = '' } = example;
  const delimited = (answers: string[], space = ''): string[] =>
    answers.map((answer) => space + harness.delimiter + answer);
  const asked = questions.map(({ context, answers }): Rendered => {
    // White space at a context's end belongs to the answer.
    const whole = lead + context;
    let end = whole.length;
    while (end > 0 && SPACE.test(whole[end - 1])) end--;
    const shared = lead.length || undefined;
    return {
      demonstrations,
      context: whole.slice(0, end),
      answers: delimited(answers, whole.slice(end)),
      shared,
    };
  });
  if (!harness.alone) return asked;
  return [...asked, { demonstrations, context: '', answers: delimited(example.options ?? []), alone: true }];
}

/** A cell's first question, which is all that most have. */
export function render(frame: TaskFrame, prompt: CellPrompt, example: Example): Rendered {
  return renderCell(frame, prompt, example)[0];
}

function questionsOf(
  frame: TaskFrame,
  prompt: CellPrompt,
  example: Example,
): Pick<Rendered, 'context' | 'answers'>[] {
  const answer = (typeof prompt === 'string' ? undefined : prompt.answer) ?? frame.answer;
  if (answer === undefined)
    return [{ context: contextOf(frame, prompt, example), answers: answerTexts(frame, prompt, example) }];
  const { input, fields, options = [] } = example;
  return options.map((option) => {
    const text = fillTemplate(answer, { input, ...fields, option });
    return {
      context: contextOf(frame, prompt, { ...example, fields: { ...fields, option } }),
      // The default separator brings the space.
      answers: [frame.separator === undefined ? text.trim() : text],
    };
  });
}

/** What a cell's answers are called. Those are the texts that are scored, unless each option makes a context. */
export function answerTexts(frame: TaskFrame, prompt: CellPrompt, example: Example): string[] {
  const { input, options, target } = example;
  const own = typeof prompt === 'string' ? undefined : prompt;
  if (options) return own?.answers === 'letters' ? LETTERS.slice(0, options.length) : options;
  if (frame.kind === 'text') return [input];
  return own?.words ?? frame.labels ?? (target === undefined ? [] : [target]);
}

/** The most answers that any of these examples has, which is the width of their grid. */
export function mostAnswers(frame: TaskFrame, examples: Example[]): number {
  return (
    frame.labels?.length ?? examples.reduce((most, { options }) => Math.max(most, options?.length ?? 1), 1)
  );
}

function contextOf(frame: TaskFrame, prompt: CellPrompt, example: Example): string {
  const context = filledContext(frame, prompt, example);
  return frame.harness ? context : context.trimEnd();
}

function filledContext(frame: TaskFrame, prompt: CellPrompt, example: Example): string {
  const { input, fields, options } = example;
  if (frame.kind === 'word') {
    const values = { word: input, Word: capitalize(input), language: frame.language };
    return typeof prompt === 'string'
      ? fillPlaceholders(prompt, values)
      : fillTemplate(prompt.template, { ...values, input, ...fields });
  }
  const choices = answerTexts(frame, prompt, example).join(', ');
  const lines = options?.map((option, index) => `${LETTERS[index]}. ${option}`).join('\n');
  if (typeof prompt !== 'string')
    return fillTemplate(prompt.template, {
      input,
      choices: prompt.choices ?? choices,
      options: lines,
      ...fields,
    });
  // The template of a plain classification task is not checked for braces, so there they stay as they are.
  const fill = frame.kind === 'classification' && !fields ? fillPlaceholders : fillTemplate;
  return fill(frame.template ?? DEFAULT_TEMPLATE, {
    input,
    prompt,
    choices,
    options: lines,
    ...fields,
  });
}
