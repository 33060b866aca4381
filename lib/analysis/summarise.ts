import type { AnalysedTask } from './analyse-task.js';
import type { RunFacts } from './measured-task.js';
import { languageOverlaps, modelOverlaps } from './overlap.js';
import { bonferroniThreshold } from './significance.js';
import { spellAverages } from './spell-average.js';
import type { Summary } from './summary.js';

/** Joins the finished results, given in any order, and adds the analyses that span several of them. */
export function summarise(facts: RunFacts, tasks: AnalysedTask[]): Summary {
  const placeOf = ({ result }: AnalysedTask) =>
    facts.planned.findIndex(
      ({ model, task, language }) =>
        model === result.model && task === result.task && language === result.language,
    );
  const ordered = tasks.toSorted((a, b) => placeOf(a) - placeOf(b));
  const results = ordered.map(({ result }) => ({
    ...result,
    bonferroni: bonferroniThreshold(facts, result),
  }));
  return {
    formatVersion: 1,
    run: facts.run,
    name: facts.name,
    createdAt: facts.createdAt,
    state: facts.state,
    cells: facts.cells,
    missing: facts.missing,
    results,
    spellAverages: spellAverages(ordered),
    languageOverlaps: languageOverlaps(results),
    modelOverlaps: modelOverlaps(results),
  };
}
