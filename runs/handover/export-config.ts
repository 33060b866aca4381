// Writes a folder from which a run can be repeated on an empty store.
import { existsSync, statSync } from 'node:fs';
import { cp, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { stringify } from 'yaml';
import { loadConfig, safeName } from '../../lib/config/load.js';
import { formatPromptFile } from '../../lib/config/prompt-file.js';
import { modelName, type Prompt } from '../../lib/config/types.js';
import { formatFrozen, packFile } from '../../lib/datasets/frozen.js';
import type { Sample } from '../../lib/datasets/sample.js';
import { InputError } from '../../lib/errors.js';
import { writeOutput } from '../../lib/files.js';
import { hashValue } from '../../lib/hash.js';
import { distinct, groupBy } from '../../lib/lists.js';
import { describeProvenance } from '../../lib/report/tables/provenance.js';
import { listed } from '../../lib/wording.js';
import type { Run } from '../catalog/run.js';
import type { TaskSpec } from '../spec/spec.js';
import { takeSnapshot } from '../start/snapshot.js';
import { seedOf, writtenLmEval, writtenModel, writtenTask } from './written-task.js';

const FILE = 'sweep.yaml';
const MARK = '# Exported from the run';

export interface ExportedConfig {
  run: string;
  /** The path of `sweep.yaml`. */
  config: string;
  /** What must be handed over besides the folder, or may give other numbers. */
  warnings: string[];
}

export async function exportConfig(run: Run, named: string): Promise<ExportedConfig> {
  const { id, spec } = run;
  if (run.kind.name === 'predict')
    throw new InputError(
      `The run ${id} labelled a file, which no config describes. To label another in the same way, give \`predict\` the flag --run ${id}.`,
    );
  const folder = path.resolve(named);
  await checkFolder(folder);
  const config = path.join(folder, FILE);
  // Written first, so that a folder that is left half done is known for an export.
  await writeOutput(config, [`${MARK} ${id}, and not finished. Export it again.\n`]);

  const pins = await run.pins();
  const warnings = modelWarnings(run, pins);
  const tasks: object[] = [];
  const taken: string[] = [];
  for (const specs of groupBy(spec.tasks, ({ name, harness }) => harness?.entry.as ?? name)) {
    const entry = specs[0].harness?.entry;
    const name = safeName(entry?.as ?? specs[0].name).toLowerCase();
    const stem = taken.includes(name) ? `${name}.${taken.length + 1}` : name;
    taken.push(stem);
    tasks.push(
      entry
        ? writtenLmEval(specs, entry, await copyInclude(entry.include, folder, stem, warnings))
        : await writeTask(run, specs, folder, stem),
    );
  }
  const models = spec.models.map((model, at) => writtenModel(model, pins[at]));
  const provenance = describeProvenance((await run.read('summary')) ?? {});
  const comments = [provenance, ...warnings]
    .filter(Boolean)
    .map((text) => `# ${text.replace(/\s+/g, ' ')}\n`);
  const text = stringify(
    { name: spec.name, familySize: spec.familySize, models, tasks },
    { lineWidth: 0, aliasDuplicateObjects: false, blockQuote: false, doubleQuotedAsJSON: true },
  );
  await writeOutput(config, [`${MARK} ${id}. \`spellsweep run ${FILE}\` repeats it.\n`, ...comments, text]);
  return { run: id, config, warnings: [...warnings, ...(await differences(run, config))] };
}

async function checkFolder(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory()) throw new InputError(`--config: ${folder} is a file. Name a folder.`);
  const earlier = await readFile(path.join(folder, FILE), 'utf8').catch(() => '');
  if (!earlier.startsWith(MARK) && (await readdir(folder)).length > 0)
    throw new InputError(
      `--config: ${folder} holds other files, which could be replaced. Name a new or empty folder.`,
    );
}

function modelWarnings({ spec }: Run, pins: Awaited<ReturnType<Run['pins']>>): string[] {
  return spec.models.flatMap((model, at) => {
    const [name, pin] = [modelName(model), pins[at]];
    if (!pin) return `${name} was never pinned, so it has no fixed revision.`;
    return [
      ...(model.folder
        ? [`${name} is a folder, with the content hash ${pin.revision}. Hand it over too, and set its id.`]
        : []),
      ...(model.endpoint ? [`${name} ran on a server, whose weights can't be pinned.`] : []),
      ...(pin.scoringVersion
        ? []
        : [`${name} was scored by an earlier method, so some of its numbers may change.`]),
    ];
  });
}

async function writeTask({ store }: Run, specs: TaskSpec[], folder: string, stem: string): Promise<object> {
  const paths = { samples: `samples/${stem}.json`, prompts: `prompts/${stem}.yaml` };
  const samples = await Promise.all(specs.map(({ sample }) => store.getBlob<Sample>(sample)));
  const file = path.join(folder, paths.samples);
  const frozen = specs.map((own, at) => ({
    language: own.language?.code,
    seed: seedOf(own),
    sample: samples[at],
  }));
  await writeOutput(file, formatFrozen(frozen));
  for (const hash of distinct(specs.flatMap(({ packs = [] }) => packs)))
    await writeOutput(packFile(file, hash), [JSON.stringify(await store.getBlob(hash))]);
  if (specs[0].kind !== 'text')
    await writeOutput(path.join(folder, paths.prompts), [
      formatPromptFile(await store.getBlob<Prompt[]>(specs[0].prompts)),
    ]);
  return writtenTask(specs, samples, paths);
}

/** Gives the path to write. The store has only the rows that the task files gave, so these are today's files. */
async function copyInclude(
  include: string | undefined,
  folder: string,
  stem: string,
  warnings: string[],
): Promise<string | undefined> {
  if (include === undefined) return undefined;
  if (!existsSync(include) || !path.relative(include, folder).startsWith('..')) {
    warnings.push(`The task files in ${include} were not copied. Hand them over too, and set include.`);
    return include;
  }
  const isSource = (file: string): boolean =>
    !/^(\.|__pycache__$)/.test(path.basename(file)) || file === include;
  await cp(include, path.join(folder, 'tasks', stem), { recursive: true, filter: isSource });
  warnings.push(
    `tasks/${stem} holds the task files as they are now. Hand over any data file that they name too.`,
  );
  return `tasks/${stem}`;
}

/** Reads the folder back, and names any task whose cells would not be the run's. */
async function differences({ spec }: Run, file: string): Promise<string[]> {
  const config = await loadConfig(file);
  const tasks = config.tasks.filter(({ lmEval }) => !lmEval);
  if (tasks.length === 0) return [];
  const again = await takeSnapshot({ ...config, tasks, models: [{ id: '', pool: '' }] });
  const identity = (task: TaskSpec): string =>
    hashValue({ ...task, sampleSeed: undefined, written: undefined, files: undefined });
  const kept = new Set(again.spec.tasks.map(identity));
  const changed = distinct(
    spec.tasks.filter((task) => !task.harness && !kept.has(identity(task))).map(({ name }) => name),
  );
  return changed.length > 0
    ? [`Read back, the config gives ${listed(changed)} other settings than the run had.`]
    : [];
}
