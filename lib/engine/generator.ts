export type GeneratorFacts = Record<string, unknown>;
export type GenerateOptions = Record<string, unknown>;
