import { Option } from 'commander';
import {
  BASIC_PIVOTS,
  DEFAULT_PARAPHRASER,
  DEFAULT_TARGET,
  DEFAULT_TRANSLATOR,
} from '../lib/expansion/defaults.js';
import { commaList, positiveInteger } from './options.js';

/** How to grow a pool. Commander parses them into the fields of `ExpandOptions`. */
export const generatorOptions = [
  new Option('--paraphraser <model>', `step 1's model (default: ${DEFAULT_PARAPHRASER})`),
  new Option('--no-paraphraser', 'leave step 1 out'),
  new Option(
    '--endpoint <url>',
    'an OpenAI-compatible server that has the paraphraser; its key is OPENAI_API_KEY',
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
