import { firstRepeat } from '../lists.js';
import { listed, quote } from '../wording.js';
import type { Place, Placed } from './place.js';
import { toPrompt, type WrittenPrompt } from './prompt-file.js';
import { BRACES, placeholdersIn, type TaskShape } from './templates.js';
import type { Label } from './types.js';

const LITERAL_BRACES = 'Write {{ and }} for braces that are text.';

/** The placeholders that differ from row to row. */
function rowPlaceholders({ kind, hasText, fields }: TaskShape): string[] {
  const input = kind === 'word' ? ['input', 'word', 'Word'] : ['input'];
  return [...fields, ...(hasText ? input : [])];
}

function placeholdersOf(shape: TaskShape): string[] {
  const ofKind = {
    classification: ['choices'],
    choice: ['options', 'choices'],
    word: shape.hasLanguages ? ['language'] : [],
    completion: [],
    text: [],
  };
  return [...rowPlaceholders(shape), ...ofKind[shape.kind]];
}

/** `wrapsPrompts` says that some prompt goes into the task's template, which then takes the name `prompt`. */
export function checkFieldNames(shape: TaskShape, wrapsPrompts: boolean, place: Place): void {
  const names = [...placeholdersOf(shape), ...(wrapsPrompts ? ['prompt'] : [])];
  const taken = names.at(firstRepeat(names));
  if (firstRepeat(names) >= 0) {
    throw place.error(
      `{${taken}} would stand for two things. Give the column another name, as in "fields: { name: ${taken} }".`,
    );
  }
  if (shape.fields.some((name) => name === '' || /[{}]/.test(name)))
    throw place.error(
      'has a name that is empty or holds a brace. Give the column another, as in "fields: { name: column }".',
    );
}

/** Checks the template that a task's plain prompts go into. */
export function checkTaskTemplate(template: string, shape: TaskShape, place: Place): void {
  const plain = shape.kind === 'classification' && shape.fields.length === 0;
  const missing = [...(plain ? ['{input}'] : []), '{prompt}'].filter((name) => !template.includes(name));
  if (missing.length > 0) {
    const whole = missing.includes('{prompt}')
      ? ' A whole context goes under prompts, as "- template: …".'
      : '';
    throw place.error(`has no ${missing.join(' and no ')}. Write it where that text belongs.${whole}`);
  }
  // In a plain classification task any other braces are text, as they always were.
  if (!plain) checkTemplate(template, shape, place, ['prompt']);
}

export function checkPrompts({ value, place }: Placed<WrittenPrompt[]>, shape: TaskShape): void {
  for (const [index, { text, template, labels, answers, answer }] of value.map(toPrompt).entries()) {
    const own = place.at(index);
    if (answer !== undefined) checkAnswer(answer, shape, own.at('answer'));
    if (answers && shape.answer !== undefined)
      throw own.at('answers').error("can't be letters in a task that has an answer. Remove one.");
    if (template !== undefined)
      checkTemplate(template, { ...shape, answer: answer ?? shape.answer }, own.at('template'));
    else if (shape.kind === 'word') checkWordPrompt(text, shape, own);
    if (labels && shape.kind !== 'classification')
      throw own.at('labels').error('applies only to classification. Remove it.');
    if (labels) checkLabels(labels, own.at('labels'));
    if (answers && shape.kind !== 'choice')
      throw own.at('answers').error('applies only to choice tasks. Remove it, or add "kind: choice".');
  }
}

/** Checks the text that is scored after each option's context. */
export function checkAnswer(answer: string, shape: TaskShape, place: Place): void {
  if (shape.kind !== 'choice')
    throw place.error('applies only to choice tasks. Remove it, or add "kind: choice".');
  if (shape.fields.includes('option'))
    throw place.error('needs {option} for each option. Give the field of that name another one.');
  checkPlaceholders(answer, [...rowPlaceholders(shape), 'option'], place);
}

function checkTemplate(template: string, shape: TaskShape, place: Place, more: string[] = []): void {
  const perOption = shape.answer !== undefined;
  const hasOption = placeholdersIn(template).includes('option') && !shape.fields.includes('option');
  if (perOption && !hasOption)
    throw place.error('has an answer, and so needs {option}. Write it where each option belongs.');
  if (shape.kind === 'choice' && hasOption && !perOption)
    throw place.error('has {option}, and so needs an "answer": the text that is scored after each option.');
  checkPlaceholders(template, [...placeholdersOf(shape), ...more, ...(perOption ? ['option'] : [])], place);
  const shown = [...rowPlaceholders(shape), ...(shape.kind === 'choice' ? ['options', 'choices'] : [])];
  if (!perOption && !placeholdersIn(template).some((name) => shown.includes(name)))
    throw place.error(`is the same for every row. Write {${shown[0]}} where that text belongs.`);
}

function checkPlaceholders(template: string, known: string[], place: Place): void {
  for (const [written, name] of template.matchAll(BRACES)) {
    if (written.length === 1)
      throw place.error(`has a ${written} that belongs to no placeholder. ${LITERAL_BRACES}`);
    if (name === undefined || known.includes(name)) continue;
    const choices = listed(known.map((other) => `{${other}}`));
    throw place.error(
      `has the unknown placeholder ${quote(written)}. This task has ${choices}. To use a column, list it among the fields. ${LITERAL_BRACES}`,
    );
  }
}

function checkWordPrompt(text: string, { hasText, hasLanguages }: TaskShape, place: Place): void {
  if (!hasText)
    throw place.error('is a plain prompt, and the task has only fields. Write it as "template: …".');
  if (!/\{[wW]ord\}/.test(text))
    throw place.error(`the prompt "${text}" has no {word} or {Word}. Write one where the word belongs.`);
  if (!hasLanguages && text.includes('{language}'))
    throw place.error(
      'uses {language}, but the task has no languages. Add some, such as "languages: [fra]".',
    );
}

export function checkLabels(labels: Label[], place: Place): void {
  if (labels.length < 2) throw place.error('needs at least two labels to choose between. Add the others.');
  for (const part of ['value', 'word'] as const) {
    const texts = labels.map((label) => label[part]);
    const repeat = firstRepeat(texts);
    if (repeat >= 0) throw place.error(`two labels have the ${part} "${texts[repeat]}". Give each its own.`);
  }
}
