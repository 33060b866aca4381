/** Where one of the harness's own names is defined. */
export interface IndexEntry {
  name: string;
  kind: 'TASK' | 'PY_TASK' | 'GROUP' | 'TAG';
  file: string | null;
  tags: string[];
}

/** A task file that doesn't load, with the names that it may define. */
export interface BrokenFile {
  broken: string;
  names: string[];
  fault: string;
}

/** What is known of a task before its data is read. */
export interface Definition {
  task: string;
  outputType: string;
  traits: ('class' | 'process_results' | 'filter_list' | 'unsafe_code' | 'doc_to_image' | 'doc_to_audio')[];
}

export interface GroupFacts {
  group: string;
  /** Its own tasks and groups. */
  children: string[];
  /** All tasks below it. */
  tasks: string[];
  metrics: { name: string; bySize: boolean }[];
}

export interface TaskFacts {
  task: string;
  outputType: 'multiple_choice' | 'loglikelihood' | 'loglikelihood_rolling';
  version: string | number | null;
  dataset: string | null;
  subset: string | null;
  split: string | null;
  available: number;
  shots: number;
  delimiter: string;
  /** One that is not `usual` is summed up by other Python than its name stands for. */
  metrics: { name: string; usual: boolean }[];
}

export interface RequestRow {
  contexts: string[];
  /** Each is the index of a context, and a continuation. */
  requests: [number, unknown][];
  /** The row's own part of its context. Null where each option makes a context. */
  text: unknown;
  choices: unknown[] | null;
  /** An option's index or text, or a list of indexes. */
  gold: unknown;
}

export interface DocumentRow {
  document: unknown;
  /** Some log-likelihoods, each with the task's metrics for it. */
  judged: [number, Record<string, unknown>][];
}

export interface BuildRequest {
  name: string;
  include?: string;
  seed: number;
  shots?: number;
  limit?: number;
}

export type Built = GroupFacts | TaskFacts | RequestRow | DocumentRow;

/** The functions of harness/bridge.py. Each gives a list of items. */
export interface Operations {
  index: { args: object; item: IndexEntry };
  use_index: { args: { entries: IndexEntry[] }; item: { version: string } };
  included: { args: { include: string }; item: { name: string } | BrokenFile };
  describe: { args: { name: string; include?: string; with_code?: boolean }; item: Definition };
  build: { args: BuildRequest; item: Built };
}
