// What a run says of the paper's question, in words.
import { fewestExamples, type Effects, type Estimate, type Estimates } from '../../analysis/effects.js';
import type { HypothesisTest } from '../../analysis/hypothesis.js';
import { hasPerplexity, measureOf, taskName } from '../../analysis/results.js';
import { withoutEarlierCheckpoints } from '../../analysis/training.js';
import { distinct, groupBy } from '../../lists.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { count, counted, fixed, listed, parameterCount, pText, signed } from '../../wording.js';
import { paperMeans } from '../paper/means.js';

/** A claim that starts in lower case and has no last stop, and the sentences that bear it out. */
export interface Claim {
  claim: string;
  details: string[];
}

type Tested = TaskResult & { test: HypothesisTest };

/** More names than this are counted. */
const MOST_NAMED = 4;
const MOST_MODEL_LINES = 8;
const SUBJECT = 'prompts of lower perplexity';
const BETTER = { score: 'a higher log-probability for the right answer', accuracy: 'a higher accuracy' };

/** Undefined where no result has a test. A training is judged by its last checkpoint. */
export function hypothesisClaim({ results, effects }: Summary): Claim | undefined {
  const tested = withoutEarlierCheckpoints(results).filter((result): result is Tested =>
    Boolean(result.test),
  );
  if (!effects || tested.length === 0) return undefined;
  const models = effects.models.filter(({ model }) => tested.some((result) => result.model === model));
  const tasks = distinct(tested.map(({ task }) => task));
  const isOneEach = tasks.length === 1 && tested.length === models.length;
  const verdicts = isOneEach
    ? tested.map(({ model, test }) => ({ model, significant: test.significant, value: test.r }))
    : models.map(({ model, spearman }) => ({ model, ...spearman }));
  const scope =
    tasks.length === 1 ? `on ${isOneEach ? taskName(tested[0]) : tasks[0]}` : `over ${tasks.length} tasks`;
  const areTooFew =
    verdicts.every(({ significant }) => !significant) &&
    tested.some((own) => own.labelledExamples < fewestExamples(own));
  const slope = effects.growth?.spearman;
  const shared =
    slope && slope.tasks.length < tasks.length
      ? `, on the ${counted(slope.tasks.length, 'task')} with several sizes`
      : '';
  const growth = slope && !areTooFew ? `. ${growthVerdict(slope)}${shared}` : '';

  let claim = `${scope}, ${SUBJECT} did ${outcomes(verdicts)}${growth}`;
  if (tested.length === 1)
    claim = `${SUBJECT} did ${outcomes(verdicts, ` ${scope}`)} ${figuresOf(tested[0])}`;
  if (areTooFew) claim = tooFewClaim(tested, scope);
  return {
    claim,
    details: [
      ...models.slice(0, MOST_MODEL_LINES).map((own) => {
        const mean =
          own.spearman.tasks.length > 1
            ? `mean Spearman over ${own.spearman.tasks.length} tasks`
            : 'Spearman';
        return `${own.model} (${parameterCount(own.parameters)}): ${mean} ${estimatesText(own, String)}.`;
      }),
      ...growthLine(effects),
      ...paperLine(tested),
      ...(isOneEach ? [] : resultLines(tested)),
      ...(areTooFew ? [] : examplesLine(tested)),
      methodLine(tested),
    ],
  };
}

function outcomes(
  verdicts: (Pick<Estimate, 'significant' | 'value'> & { model: string })[],
  scope = '',
): string {
  const withSign = (sign: number): string[] =>
    verdicts
      .filter(({ significant, value }) => Number(significant) * Math.sign(value) === sign)
      .map(({ model }) => model);
  const named = (models: string[], isNegated: boolean): string => {
    const all = verdicts.length;
    if (models.length < all || all === 1)
      return models.length > MOST_NAMED ? `${models.length} of ${all} models` : listed(models);
    if (isNegated) return all === 2 ? 'either model' : `any of the ${all} models`;
    return all === 2 ? 'both models' : `all ${all} models`;
  };
  const parts: [string, string[]][] = [
    ['significantly better', withSign(-1)],
    ['significantly worse', withSign(1)],
    ['neither significantly better nor worse', withSign(0)],
  ];
  const said = parts.filter(([, models]) => models.length > 0);
  const wording = (words: string): string =>
    said.length > 1 && words.startsWith('neither') ? 'not clearly so' : words;
  return said
    .map(([words, models]) => `${wording(words)}${scope} with ${named(models, words.startsWith('neither'))}`)
    .join(', but ');
}

function figuresOf({ test: { r, p, amongSiblings } }: Tested): string {
  const same = amongSiblings === null || fixed(amongSiblings, 2) === fixed(r, 2);
  return `(Spearman ${fixed(r, 2)}, ${same ? '' : `${fixed(amongSiblings, 2)} among siblings, `}p = ${pText(p)})`;
}

function tooFewClaim(tested: Tested[], scope: string): string {
  const few = tested.filter((own) => own.labelledExamples < fewestExamples(own));
  const has = Math.min(...few.map(({ labelledExamples }) => labelledExamples));
  const which = tested.length === 1 ? ` with ${tested[0].model} ${figuresOf(tested[0])}` : '';
  return `${counted(has, 'labelled example')} ${has === 1 ? 'is' : 'are'} too few to tell whether ${SUBJECT} do better ${scope}${which}. About ${enough(few)} would do`;
}

/** What would do for most of these results. */
function enough(tested: Tested[]): string {
  const needs = tested.map((own) => own.test.examplesNeeded ?? fewestExamples(own)).sort((a, b) => a - b);
  return count(needs[Math.floor(needs.length / 2)]);
}

function growthVerdict({ significant, value }: Estimate): string {
  if (!significant) return 'Size made no clear difference';
  return `Low perplexity paid off ${value < 0 ? 'more' : 'less'} in larger models`;
}

function estimatesText(
  { spearman, atFixedLength, byAccuracy }: Estimates,
  sign: (text: string) => string,
): string {
  const number = (value: number): string => sign(fixed(value, 2));
  const text = ({ value, interval }: Estimate, label = ''): string =>
    `${number(value)} (${label}${interval.map(number).join(' to ')})`;
  return [
    text(spearman, '95% interval '),
    atFixedLength && `${text(atFixedLength)} with prompt length held fixed`,
    byAccuracy && byAccuracy.value !== spearman.value && `${text(byAccuracy)} against accuracy`,
  ]
    .filter(Boolean)
    .join('; ');
}

function growthLine({ growth }: Effects): string[] {
  return growth ? [`Each tenfold in size changes that by ${estimatesText(growth, signed)}.`] : [];
}

function paperLine(tested: Tested[]): string[] {
  const means = paperMeans(tested);
  if (means.length === 0) return [];
  const shared = means[0].values.length;
  const all = distinct(tested.map(({ task }) => task)).length;
  const where =
    shared === 1
      ? `On ${all === 1 ? 'this task' : 'one of these tasks'}`
      : `On average over ${shared === all ? 'the same' : `${shared} of these`} tasks`;
  const values = means.map(({ model, mean }) => `${fixed(mean, 2)} for ${model}`);
  return [
    `${where}, Gonen et al. found ${listed(values)}. They saw a slightly weaker effect in smaller models.`,
  ];
}

function resultLines(tested: Tested[]): string[] {
  const passed = tested.filter(({ test }) => test.significant);
  if (passed.length === 0) return [`Taken one by one, none of the ${tested.length} results is significant.`];
  const parts = groupBy(passed, ({ test }) => test.r < 0).map((own) => {
    const names = groupBy(own, ({ model }) => model).map(
      (some) => `${listed(some.map(taskName))} with ${some[0].model}`,
    );
    return `${own[0].test.r < 0 ? 'better' : 'worse'} on ${names.join('; on ')}`;
  });
  return [
    `Taken one by one, ${passed.length} of ${tested.length} results ${passed.length === 1 ? 'is' : 'are'} significant: ${parts.join('; and ')}.`,
  ];
}

function examplesLine(tested: Tested[]): string[] {
  const short = tested.filter(({ test }) => test.examplesNeeded);
  if (short.length === 0) return [];
  const names = distinct(short.map(taskName));
  const which =
    tested.length === 1 ? '' : ` on ${names.length > MOST_NAMED ? `${names.length} tasks` : listed(names)}`;
  return [
    `More examples could settle it${which}: about ${enough(short)} would do, if the effect is as large as it looks.`,
  ];
}

function methodLine(tested: Tested[]): string {
  const byAccuracy = distinct(
    tested.filter(({ test }) => test.against === 'accuracy').map(({ task }) => task),
  );
  const isMixed = byAccuracy.length > 0 && tested.some(({ test }) => test.against === 'score');
  const better = isMixed
    ? `${BETTER.score}, but ${BETTER.accuracy} on ${listed(byAccuracy)}, where the prompts differ in their answers`
    : BETTER[tested[0].test.against];
  const areRelated = tested.some(({ prompts }) => prompts.some(({ parent }) => parent !== undefined));
  const allows = areRelated ? 'for paraphrases of one seed being alike, and for' : 'for';
  return `A negative correlation means better, and better means ${better}. The tests allow ${allows} the examples’ noise.`;
}

/** Why a run that ranks prompts has no test. */
export function whyUntested(results: TaskResult[]): string {
  const ranked = results.find(hasPerplexity);
  if (!ranked) return 'the prompts were scored, but there is no perplexity to set against their performance';
  const correlation = ranked.correlations[measureOf(ranked)]?.spearman;
  const reason =
    correlation?.r === null ? correlation.reason : 'an earlier version ran it, and its cells are not at hand';
  return `prompts are ranked by perplexity, but its link with performance could not be tested (${reason})`;
}
