export type RunState = 'running' | 'completed' | 'failed' | 'cancelled';

/** Why a model, or one of its tasks, is unfinished. */
export interface Failure {
  model: number;
  /** Absent where the model can't be used at all. */
  task?: number;
  message: string;
  /** The config or the data is at fault. */
  input: boolean;
}

/** The command that runs a sweep on a Temporal server of its own. */
export interface LocalOwner {
  host: string;
  pid: number;
  address: string;
}

export interface StatusRecord {
  state: RunState;
  updatedAt: string;
  owner?: LocalOwner;
  failures?: Failure[];
  /** What stopped the run as a whole. */
  error?: string;
}
