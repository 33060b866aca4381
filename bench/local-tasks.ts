// Task files that are the harness's own, but read their rows from Parquet files on this machine.
import { mkdtemp, readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { stringify } from 'yaml';
import { peerPython } from './peer.js';
import { output, type Bench } from './setup.js';

export interface LocalTasks {
  include: string;
  /** The tasks, of which MMLU has one for each subject. They also make the group `all_NAME`. */
  names: string[];
}

const FILES: Partial<Record<string, string>> = {
  winogrande: 'winogrande/default.yaml',
  commonsense_qa: 'commonsense_qa/default.yaml',
  copa: 'super_glue/copa/default.yaml',
  lambada_openai: 'lambada/lambada_openai.yaml',
  arc_easy: 'arc/arc_easy.yaml',
};

/** HellaSwag's rows must be cleaned already, with the columns `query`, `choices` and `gold`. */
const CHANGES: Partial<Record<string, object>> = { hellaswag: { process_docs: null, doc_to_target: 'gold' } };

/** `rows` is a file, which also gives the demonstrations. For MMLU it is a folder with `dev` and `test` for each subject. */
export async function localTasks(bench: Bench, name: string, rows: string): Promise<LocalTasks> {
  const find = 'import importlib.util as u; print(u.find_spec("lm_eval").submodule_search_locations[0])';
  const own = path.join((await output(await peerPython(), ['-c', find])).trim(), 'tasks');
  const ofSubject = (subject: string) => ({
    task: `mmlu_${subject}`,
    file: `mmlu/default/mmlu_${subject}.yaml`,
    data_files: Object.fromEntries(
      ['dev', 'test'].map((split) => [split, path.join(rows, subject, `${split}.parquet`)]),
    ),
  });
  const tasks =
    name === 'mmlu'
      ? (await readdir(rows)).map(ofSubject)
      : [{ task: name, file: FILES[name] ?? `${name}/${name}.yaml`, data_files: { test: rows } }];
  const include = await mkdtemp(path.join(bench.folder, 'tasks-'));
  for (const { task, file, data_files } of tasks) {
    const source = { dataset_path: 'parquet', dataset_name: null, dataset_kwargs: { data_files } };
    const splits = {
      training_split: null,
      validation_split: null,
      test_split: 'test',
      fewshot_split: name === 'mmlu' ? 'dev' : 'test',
    };
    const config = {
      include: path.join(own, file),
      task: `local_${task}`,
      tag: [],
      ...source,
      ...splits,
      ...CHANGES[name],
    };
    await writeFile(path.join(include, `${task}.yaml`), stringify(config));
  }
  const names = tasks.map(({ task }) => `local_${task}`);
  const group = {
    group: `all_${name}`,
    task: names,
    aggregate_metric_list: [{ metric: 'acc', weight_by_size: true }],
  };
  await writeFile(path.join(include, 'group.yaml'), stringify(group));
  return { include, names };
}
