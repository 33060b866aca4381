// What a run says of its models, in words.
import type { SuiteResult } from '../../analysis/results.js';
import { withoutEarlierCheckpoints } from '../../analysis/training.js';
import { isAccuracy, isHigherBetter } from '../../config/metrics.js';
import { distinct } from '../../lists.js';
import type { Summary } from '../../summary/summary.js';
import { count, counted, percent } from '../../wording.js';
import {
  ANSWER_BITS,
  entryName,
  metricText,
  outerEntries,
  suiteEntries,
  type Entry,
  type MetricValue,
} from './entries.js';
import type { Claim } from './hypothesis-finding.js';

const MOST_MODEL_LINES = 8;
/** What the suite is ranked by, and so the first to be named. */
const CHIEF = ['acc_above_chance', 'acc', 'bits_per_byte', ANSWER_BITS];

/** Undefined where no task has labels. A training is judged by its last checkpoint. */
export function benchmarkClaim(summary: Summary): Claim | undefined {
  const outer = outerEntries(summary);
  const suites = suiteEntries(summary);
  const all = suites.length > 0 ? suites : outer.filter((own) => entryName(own) === entryName(outer[0]));
  const entries = withoutEarlierCheckpoints(all);
  const name = CHIEF.find((own) => entries.every((entry) => valueOf(entry, own)));
  if (entries.length === 0 || name === undefined) return undefined;
  const merit = (entry: Entry): number =>
    Number(valueOf(entry, name)?.value) * (isHigherBetter(name) ? 1 : -1);
  const [best, second] = entries.sort((a, b) => merit(b) - merit(a)) as [Entry, Entry?];
  const suiteOf = ({ model }: Entry): SuiteResult | undefined =>
    summary.suite?.find((own) => own.model === model);
  const scope =
    suites.length > 0 ? `over ${counted(suiteOf(best)?.tasks.length ?? 0, 'task')}` : `on ${entryName(best)}`;
  const chief = (entry: Entry): MetricValue => valueOf(entry, name) as MetricValue;

  let claim = `${scope}, ${best.model} has ${phrase(chief(best))}`;
  if (second) {
    const gap = suiteOf(second)?.behind;
    const isClear = gap?.model === best.model && gap.interval && gap.interval[0] > 0;
    const doubt = isClear || !gap ? '' : ', a gap that chance could explain';
    claim =
      merit(best) === merit(second)
        ? `${scope}, ${best.model} and ${second.model} tie, with ${phrase(chief(best), false)}`
        : `${scope}, ${best.model} ${isClear ? 'wins' : 'leads'} with ${phrase(chief(best), false)}, against ${amount(chief(second))} for ${second.model}${doubt}`;
  }
  const lines = entries
    .slice(0, MOST_MODEL_LINES)
    .map((entry) => `${entry.model}: ${entry.metrics.map((metric) => phrase(metric)).join('; ')}.`);
  const means = distinct(outer.map(({ prompts = 1 }) => prompts)).filter((prompts) => prompts > 1);
  return {
    claim,
    details: [
      ...(second || best.metrics.length > 1 ? lines : []),
      ...trainingLine(all, best, name),
      ...(name === 'acc_above_chance'
        ? ['Accuracy above chance is 0% for blind guesses, and 100% where all is right.']
        : []),
      means.length > 0
        ? 'These are means over all prompts, with 95% intervals in brackets.'
        : 'Brackets hold 95% intervals.',
    ],
  };
}

function valueOf({ metrics }: Entry, name: string): MetricValue | undefined {
  return metrics.find((own) => own.name === name);
}

function amount({ name, value }: Pick<MetricValue, 'name' | 'value'>): string {
  return isAccuracy(name) ? `${percent(value)}%` : metricText(name, value);
}

function phrase(metric: MetricValue, withRange = true): string {
  const { name, interval } = metric;
  const range =
    withRange && interval ? ` (${interval.map((end) => metricText(name, end)).join(' to ')})` : '';
  const words: Partial<Record<string, string>> = {
    acc: `an accuracy of ${amount(metric)}`,
    acc_above_chance: `an accuracy of ${amount(metric)} above chance`,
    bits_per_byte: `${amount(metric)} bits per byte`,
    [ANSWER_BITS]: `${amount(metric)} bits per byte of the right answers`,
  };
  return (words[name] ?? `${name} ${amount(metric)}`) + range;
}

function trainingLine(all: Entry[], last: Entry, name: string): string[] {
  const [first] = all
    .filter((own) => own.series !== undefined && own.series === last.series && own.trainingStep !== undefined)
    .sort((a, b) => Number(a.trainingStep) - Number(b.trainingStep)) as [Entry?];
  const then = first && first !== last && valueOf(first, name);
  return then
    ? [
        `${last.model} is the last checkpoint of ${last.series}, which at step ${count(Number(first.trainingStep))} had ${phrase(then)}.`,
      ]
    : [];
}
