import { InvalidArgumentError, Option } from 'commander';

export interface ResultFlags {
  store?: string;
  json?: boolean;
}

export interface JobFlags extends ResultFlags {
  detach?: boolean;
  allowRemoteCode?: boolean;
}

export function positiveInteger(written: string): number {
  if (!/^[1-9]\d*$/.test(written)) throw new InvalidArgumentError('Give a whole number from 1 up.');
  return Number(written);
}

/** Takes `a b`, `a,b` and a repeated flag alike. */
export function commaList(written: string, earlier: string[] = []): string[] {
  return [...earlier, ...written.split(',').flatMap((item) => item.trim() || [])];
}

export const RUN_ARGUMENT = "a run's id, or a name for its latest run";

export const storeOption = new Option(
  '--store <location>',
  'a folder or s3://bucket/prefix (default: .spellsweep)',
);
export const jsonOption = new Option('--json', 'print the result as JSON');
export const detachOption = new Option(
  '--detach',
  'start the run on the Temporal server, and return at once',
);
export const remoteCodeOption = new Option(
  '--allow-remote-code',
  'let models run the code that comes with them',
);
export const examplesOption = new Option('--examples <n>', 'examples for each task').argParser(
  positiveInteger,
);
export const modelsOption = new Option(
  '--models <ids...>',
  "these models in place of the config's",
).argParser(commaList);
export const tasksOption = new Option('--tasks <names...>', "these tasks in place of the config's").argParser(
  commaList,
);
