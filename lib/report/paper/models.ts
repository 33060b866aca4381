import type { TaskAnalysis } from '../../analysis/results.js';

export const PAPER_CITATION =
  'Gonen et al., “Demystifying Prompts in Language Models via Perplexity Estimation”';

export const PAPER_MODELS = [
  { name: 'OPT 1.3B', parameters: 1.3e9, id: /opt-1\.3b\/?$/i },
  { name: 'OPT 30B', parameters: 30e9, id: /opt-30b\/?$/i },
  { name: 'OPT 175B', parameters: 175e9, id: /opt-175b\/?$/i },
  { name: 'BLOOM 176B', parameters: 176e9, id: /bloom(-176b)?\/?$/i },
] as const;

export type PaperModel = (typeof PAPER_MODELS)[number]['name'];

function paperModelOf(id: string): PaperModel | undefined {
  return PAPER_MODELS.find((model) => model.id.test(id))?.name;
}

/** Printed numbers, and the model that they are for. */
export interface Printed {
  model: PaperModel;
  row: string[];
}

/** The paper's numbers for the same model where it has them, else for its largest models. */
export function printedFor<T>(
  { model: name, modelId: id = name }: Pick<TaskAnalysis, 'model' | 'modelId'>,
  byModel: ByPaperModel<T>,
  pick: (numbers: T) => string[] | undefined,
): Printed | undefined {
  for (const model of [paperModelOf(id), 'OPT 175B', 'BLOOM 176B'] as const) {
    const numbers = model && byModel[model];
    const row = numbers && pick(numbers);
    if (model && row) return { model, row };
  }
  return undefined;
}

export function printedValue(printed: string): number {
  return Number(printed.replaceAll('*', ''));
}

export type ByPaperModel<T> = Partial<Record<PaperModel, T>>;
