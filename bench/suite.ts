import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { packagePath } from '../lib/paths.js';
import { percent } from '../lib/wording.js';
import { LLAMA_MODEL, runLlamaCpp } from './llama-cpp.js';
import { localTasks } from './local-tasks.js';
import { peerPython } from './peer.js';
import { MODEL, output, show, type Bench } from './setup.js';
import { timedSweep, type TimedSweep } from './timed-sweep.js';

/** The first rows of each task, or of each of MMLU's subjects, and the batch sizes that the harness tries. */
const AGAINST_HARNESS = [
  { name: 'lambada_openai', shots: 0, examples: 160, batchSizes: [1, 4, 16, 64] },
  { name: 'mmlu', shots: 5, examples: 16, batchSizes: [1, 4] },
  { name: 'wikitext', shots: 0, examples: 3, batchSizes: [1, 4] },
];
const ARC_ROWS = 100;
const TOLERANCE = 1e-4;

interface HarnessRun {
  /** By batch size. */
  seconds: Record<string, number>;
  metrics: Record<string, Record<string, number>>;
}

interface ArcRow {
  question: string;
  choices: { text: string[]; label: string[] };
  answerKey: string;
}

function checkMetrics({ summary }: TimedSweep, peer: HarnessRun): void {
  for (const [task, expected] of Object.entries(peer.metrics)) {
    const ours: Record<string, number | null | undefined> =
      summary.results.find((result) => result.task === task)?.metrics ?? {};
    for (const [metric, value] of Object.entries(expected)) {
      if (!(Math.abs(Number(ours[metric]) - value) <= TOLERANCE * value))
        throw new Error(`${task}: ${metric} is ${ours[metric]}, and the harness's is ${value}.`);
    }
  }
}

const against = (sweep: TimedSweep, seconds: number): string =>
  `${(seconds / sweep.scoringSeconds).toFixed(2)}× the peer. ${sweep.scoringSeconds.toFixed(1)} s for ${sweep.tokens} tokens ` +
  `and ${(sweep.seconds - sweep.scoringSeconds).toFixed(1)} s of start-up and analysis, against ${seconds.toFixed(1)} s`;

/** The harness's own tasks, against its runner and against llama.cpp, on the same rows. */
export async function suite(bench: Bench): Promise<void> {
  const env = { HF_DATASETS_CACHE: bench.folder, HF_DATASETS_OFFLINE: '1', HF_UPDATE_DOWNLOAD_COUNTS: '0' };
  for (const { name, shots, examples, batchSizes } of AGAINST_HARNESS) {
    const rows = bench.tasks[name]?.data?.file;
    if (!rows) continue;
    const { include, names } = await localTasks(bench, name, rows);
    const tasks = names.map((lmEval) => ({ lmEval, include, shots, examples }));
    const sweep = await timedSweep(bench, { tasks }, env);
    const job = JSON.stringify({ tasks: names, shots, examples, batchSizes });
    const script = packagePath('bench/python/peer_suite.py');
    const printed = await output(await peerPython(), [script, MODEL, include, job], env);
    const peer = JSON.parse(printed.trim().split('\n').at(-1) as string) as HarnessRun;
    checkMetrics(sweep, peer);
    const sizes = Object.entries(peer.seconds).map(([size, seconds]) => `${size}: ${seconds.toFixed(1)} s`);
    show(
      `${name}, ${shots}-shot, ${names.length * examples} rows`,
      `${against(sweep, Math.min(...Object.values(peer.seconds)))} (by batch size, ${sizes.join(', ')}). The metrics agree`,
    );
  }

  const rows = bench.tasks.arc_easy?.data?.file;
  if (!rows) return;
  const { include, names } = await localTasks(bench, 'arc_easy', rows);
  const tasks = [{ lmEval: names[0], include, shots: 0, examples: ARC_ROWS }];
  const sweep = await timedSweep(bench, { models: [LLAMA_MODEL], tasks }, env);
  const read = await parquetReadObjects({
    file: await asyncBufferFromFile(rows),
    rowEnd: ARC_ROWS,
    compressors,
  });
  const peer = await runLlamaCpp(
    bench,
    (read as ArcRow[]).map(({ question, choices, answerKey }) => ({
      context: `Question: ${question}\nAnswer:`,
      options: choices.text,
      gold: choices.label.indexOf(answerKey),
    })),
  );
  show(
    `arc_easy against llama.cpp, ${ARC_ROWS} rows`,
    `${against(sweep, peer.seconds)} for ${peer.tokens} tokens (${peer.settings.join(' ') || 'its defaults'}). ` +
      `Our acc_norm is ${percent(Number(sweep.summary.results[0].metrics?.acc_norm))}%, and its accuracy ${peer.accuracy.toFixed(1)}%`,
  );
}
