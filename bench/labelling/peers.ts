import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { enginePython } from '../../lib/backends/engine/python.js';
import { packagePath } from '../../lib/paths.js';
import { log, output } from '../setup.js';
import { remembered, type Task } from './tasks.js';

export interface PeerScores {
  /** For each text, each label's score. */
  scores: number[][];
  /** Without loading the model. */
  secondsPerRow: number;
}

/** What one of the two peers in bench/python/labellers.py makes of some of a task's rows. */
export function peerScores(task: Task, peer: 'embedder' | 'pipeline', rows: number[]): Promise<PeerScores> {
  return remembered(task, peer, async () => {
    const work = path.join(task.folder, `${peer}-work.json`);
    const texts = rows.map((row) => task.rows[row].text.trim());
    await writeFile(work, JSON.stringify({ texts, labels: task.labels.map(({ word }) => word) }));
    const printed = await output(await enginePython(log), [
      packagePath('bench/python/labellers.py'),
      peer,
      work,
    ]);
    return JSON.parse(printed) as PeerScores;
  });
}
