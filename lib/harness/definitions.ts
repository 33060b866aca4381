// Which of the harness's tasks can be scored, as far as their definitions tell.
import didYouMean, { ReturnTypeEnums } from 'didyoumean2';
import { HARNESS_VERSION } from '../config/metrics.js';
import type { LmEvalSource } from '../config/types.js';
import { InputError } from '../errors.js';
import { groupBy } from '../lists.js';
import { quote, quoteAll } from '../wording.js';
import { HarnessError, type Bridge } from './bridge.js';
import type { BrokenFile, Definition } from './protocol.js';

const NEAREST_NAMES = 5;

/** Goes on from the task's name. */
export const OWN_JUDGE = 'judges its rows with its own Python';

/** Why a task can't be scored, going on from its name. A rolling task's own Python is tried on its rows. */
export function refusalOf({ outputType, traits }: Definition): string | undefined {
  if (traits.includes('class')) return 'is a Python class of its own';
  if (outputType === 'generate_until') return 'generates text';
  if (traits.includes('doc_to_image') || traits.includes('doc_to_audio')) return 'needs images or sound';
  if (traits.includes('unsafe_code')) return 'is marked as unsafe code';
  const judges = traits.includes('process_results') && outputType !== 'loglikelihood_rolling';
  return judges || traits.includes('filter_list') ? OWN_JUDGE : undefined;
}

export function refusalError(tasks: string[], refusal: string): InputError {
  const which = tasks.length === 1 ? `The task ${quote(tasks[0])}` : `Each of the tasks ${quoteAll(tasks)}`;
  return new InputError(
    `${which} ${refusal}, and spellsweep computes only the harness's own log-likelihood metrics. ` +
      'Run it with lm-evaluation-harness, and name only other tasks here.',
  );
}

/** Refuses a name that is unknown, or that stands for any task which can't be scored. It reads no data. */
export async function checkDefinitions(bridge: Bridge, { name, include }: LmEvalSource): Promise<void> {
  const found = include === undefined ? [] : await bridge.ask('included', { include });
  const broken = found.filter((own): own is BrokenFile => 'broken' in own);
  const refuseBroken = (files: BrokenFile[]): void => {
    if (files.length === 0) return;
    throw new InputError(
      files.map((own) => `The task file ${own.broken} doesn't load: ${own.fault}. Correct it.`).join('\n'),
    );
  };
  refuseBroken(broken.filter(({ names }) => names.includes(name)));
  const names = [...found, ...bridge.entries].flatMap((own) => ('name' in own ? own.name : []));
  if (!names.includes(name)) {
    refuseBroken(broken);
    throw unknownError(name, names, include);
  }
  const definitions = await bridge.ask('describe', { name, include }).catch(rethrowFor({ name, include }));
  // The harness makes an empty task of a group's unknown member, and calls it GROUP::NAME.
  const members = definitions.map(({ task }) => task.split('::').at(-1));
  refuseBroken(broken.filter(({ names }) => names.some((own) => members.includes(own))));
  const [refused] = groupBy(definitions.filter(refusalOf), refusalOf);
  if (refused)
    throw refusalError(
      refused.map(({ task }) => task),
      refusalOf(refused[0]) ?? '',
    );
  if (definitions.length === 0) throw new InputError(`The group ${quote(name)} lists no task. Add one.`);
}

function unknownError(name: string, names: string[], include?: string): InputError {
  const nearest = didYouMean(name, names, { returnType: ReturnTypeEnums.ALL_SORTED_MATCHES, threshold: 0.3 });
  const where = include
    ? `Neither ${include} nor lm-evaluation-harness ${HARNESS_VERSION} has a`
    : `lm-evaluation-harness ${HARNESS_VERSION} has no`;
  const hint =
    nearest.length > 0
      ? `The nearest names are ${quoteAll(nearest.slice(0, NEAREST_NAMES))}.`
      : '`lm-eval ls tasks` lists its names.';
  const own = include
    ? ' Its task files end in .yaml.'
    : ' For a task file of your own, name its folder in include.';
  return new InputError(`${where} task, tag or group ${quote(name)}. ${hint}${own}`);
}

const FIXES: [RegExp, string][] = [
  [/gated|401|403/i, "Accept the data set's terms on the Hub, and set HF_TOKEN."],
  [
    /^(ModuleNotFound|Import)Error/,
    `Install that package beside lm-eval==${HARNESS_VERSION}, and name their Python in SPELLSWEEP_LM_EVAL_PYTHON.`,
  ],
  [
    /^(\w*(Connect|Offline|HTTP|Timeout|DatasetNotFound)\w*):|Hugging Face Hub/,
    "Its data set can't be reached. Check the network and the data set's name, or run `spellsweep fetch` where it can be.",
  ],
];

/** For `catch`: what fails in the harness is the fault of the task's file or of its data. */
export function rethrowFor({ name, include }: LmEvalSource): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof HarnessError)) throw error;
    const usual = include
      ? `Check its file in ${include}, and its data.`
      : 'Check its settings, such as shots.';
    const fix = FIXES.find(([pattern]) => pattern.test(error.message))?.[1] ?? usual;
    throw new InputError(
      `lm-evaluation-harness can't build the task ${quote(name)}: ${error.message.replace(/\.?$/, '.')} ${fix}`,
    );
  };
}
