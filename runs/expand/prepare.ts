import { existsSync } from 'node:fs';
import path from 'node:path';
import { BUILT_IN_FOLDER, BUILT_IN_TASKS, readBuiltInTask } from '../../lib/config/built-in-tasks.js';
import { checkPrompts } from '../../lib/config/check-templates.js';
import { checkLanguages } from '../../lib/config/languages.js';
import { resolveModel } from '../../lib/config/models.js';
import { Place } from '../../lib/config/place.js';
import { distinctPrompts, readPromptFile, seedsOf } from '../../lib/config/prompt-file.js';
import { serverAddress } from '../../lib/config/server-address.js';
import { resolveLabels } from '../../lib/config/tasks.js';
import type { Prompt } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import { suggest } from '../../lib/wording.js';
import { isQuestion } from './judge.js';
import {
  DEFAULT_PARAPHRASER,
  DEFAULT_PIVOTS,
  DEFAULT_TARGET,
  DEFAULT_TRANSLATOR,
  type ExpandOptions,
} from './options.js';
import { restore, writeOut } from './placeholders.js';
import type { EndpointModel, ExpansionPlan, Generators, LocalModel, StandIns } from './plan.js';
import { wordingOf } from './rewrite.js';

/** With seven paraphrases and eight pivots, this many stay within what a pool file may hold. */
const MOST_SEEDS = 120;

const ANTONYM: StandIns = { word: 'good', answer: 'bad' };
const TRANSLATION: StandIns = { word: 'dog', answer: 'chien', language: 'French' };

/** `source` is the seeds themselves, a built-in task's name or a prompt file. */
export async function makePlan(source: Prompt[] | string, options: ExpandOptions): Promise<ExpansionPlan> {
  const { prompts, labels = [] } = typeof source === 'string' ? await readSeeds(source) : { prompts: source };
  const place = new Place(typeof source === 'string' ? source : 'The seeds');
  const seeds = distinctPrompts(prompts).map((seed) => ({ ...seed, step: seed.step ?? 0 }));
  if (seeds.length === 0 || seeds.length > MOST_SEEDS)
    throw place.error(`${seeds.length} prompts can't be expanded. Give from 1 to ${MOST_SEEDS}.`);
  const texts = seeds.flatMap(({ text, template }) => (template === undefined ? [text] : []));
  return {
    seeds,
    rules: {
      questionsOnly: options.questions ?? seeds.every((seed) => isQuestion(wordingOf(seed, {}))),
      labels: options.labels ?? labels,
      // Braces in a classification prompt are text.
      standIns: options.labels ? undefined : chooseStandIns(texts, place, options.example),
    },
    pivots: pivotCodes(options.pivots ?? DEFAULT_PIVOTS),
    target: options.target ?? DEFAULT_TARGET,
  };
}

async function readSeeds(source: string): Promise<{ prompts: Prompt[]; labels?: string[] }> {
  if (!BUILT_IN_TASKS.includes(source)) {
    if (existsSync(source)) return { prompts: await readPromptFile(source) };
    throw new InputError(
      `${source} is neither a prompt file nor a built-in task. ${suggest(source, BUILT_IN_TASKS)}`,
    );
  }
  const place = new Place(source);
  const task = await readBuiltInTask(source, place);
  const pool = await readPromptFile(path.join(BUILT_IN_FOLDER, task.prompts as string));
  return {
    prompts: seedsOf(pool),
    labels: task.labels && resolveLabels(task.labels, place).map(({ word }) => word),
  };
}

function chooseStandIns(seeds: string[], place: Place, example?: string[]): StandIns | undefined {
  const flag = new Place('--example');
  if (!seeds.some((text) => /\{[wW]ord\}/.test(text))) {
    if (example) throw flag.error('is for word prompts, and no seed has {word}. Remove it.');
    return undefined;
  }
  checkPrompts({ value: seeds, place }, { kind: 'word', hasText: true, fields: [], hasLanguages: true });
  const usual = seeds.some((text) => text.includes('{language}')) ? TRANSLATION : ANTONYM;
  const usualWords = Object.values(usual).join(',');
  if (example && example.length !== Object.keys(usual).length)
    throw flag.error(`needs a word, its answer and any {language}. Write it as in "${usualWords}".`);
  const standIns = example ? { word: example[0], answer: example[1], language: example[2] } : usual;
  const unfit = seeds.find((seed) => 'dropped' in restore(writeOut(seed, standIns), seed, standIns));
  if (unfit !== undefined) {
    throw place.error(
      `"${unfit}" can't be read back once it is written out as "${writeOut(unfit, standIns)}" ` +
        'Use each placeholder once, close its quotes, and give --example words that it does not contain.',
    );
  }
  return standIns;
}

/** NLLB names a language with its script, which the user may give too. */
function pivotCodes(written: string[]): string[] {
  const place = new Place('--pivots');
  const parts = written.map((code) => code.split('_'));
  const languages = parts.map(([language]) => language.toLowerCase());
  checkLanguages(languages, place);
  if (languages.length === 0 || languages.includes('eng'))
    throw place.error('needs languages other than English, such as deu,fra.');
  return languages.map(
    (language, index) => `${language}_${parts[index][1] ?? new Intl.Locale(language).maximize().script}`,
  );
}

export function chooseGenerators({
  paraphraser,
  endpoint,
  translator,
}: ExpandOptions): Generators<LocalModel> {
  if (paraphraser === false && translator === false)
    throw new InputError('--no-paraphraser and --no-translator leave nothing to do. Remove one.');
  return {
    paraphraser:
      endpoint === undefined
        ? localModel(paraphraser ?? DEFAULT_PARAPHRASER, '--paraphraser')
        : endpointModel(paraphraser, endpoint),
    translator: localModel(translator ?? DEFAULT_TRANSLATOR, '--translator'),
  };
}

function localModel(written: string | false, flag: string): LocalModel | undefined {
  if (written === false) return undefined;
  const { id, folder } = resolveModel({ value: { id: written }, place: new Place(flag) }, '.');
  return { id, folder };
}

function endpointModel(id: ExpandOptions['paraphraser'], written: string): EndpointModel {
  const place = new Place('--endpoint');
  if (!id) throw place.error("needs a model. Name one of the server's with --paraphraser.");
  return { id, endpoint: serverAddress(written, place, 'https://api.openai.com/v1', 'OPENAI_API_KEY') };
}
