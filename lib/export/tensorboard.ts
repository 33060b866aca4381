// TensorBoard's event files: a folder for each training, and in it a file for each checkpoint.
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import crc32c from 'crc-32/crc32c.js';
import protobuf from 'protobufjs';
import { writeOutput } from '../files.js';
import { hashValue } from '../hash.js';
import { groupBy } from '../lists.js';
import { metricLines, type MetricLine } from '../summary/metric-lines.js';
import type { Summary } from '../summary/summary.js';
import { folderName } from './folder-name.js';

/** The fields of TensorFlow's event.proto and summary.proto that a scalar needs. */
const EVENT = protobuf
  .parse(
    `syntax = "proto2";
    message Value { optional string tag = 1; optional float simple_value = 2; }
    message Summary { repeated Value value = 1; }
    message Event {
      optional double wall_time = 1; optional int64 step = 2;
      optional string file_version = 3; optional Summary summary = 5;
    }`,
  )
  .root.lookupType('Event');

/** TensorBoard reads a folder's files by name, and takes a step that goes back for a restart. So names sort by step. */
const FILE = /^events\.out\.tfevents\.(\d{12})\.spellsweep\.([\da-f]+)$/;

/** Adds a run's metrics to a folder of logs, and gives the files. Writing a run again only replaces its own. */
export async function writeEvents(summary: Summary, logs: string): Promise<string[]> {
  const wallTime = Date.parse(summary.createdAt) / 1000;
  const files = [];
  for (const lines of groupBy(metricLines(summary), ({ model }) => model)) {
    const { model, series, trainingStep } = lines[0];
    const folder = path.join(logs, folderName(trainingStep === undefined ? model : (series ?? model)));
    const tags = lines.map(tagOf);
    // A checkpoint that is scored again replaces its numbers. A model without steps gets a point for each run.
    const id = hashValue(trainingStep === undefined ? summary.run : tags).slice(0, 12);
    const step = trainingStep ?? (await placeIn(folder, id));
    const value = lines.map((line) => ({ tag: tagOf(line), simpleValue: line.value }));
    const events = [
      { wallTime, fileVersion: 'brain.Event:2' },
      { wallTime, step, summary: { value } },
    ];
    const file = path.join(folder, `events.out.tfevents.${String(step).padStart(12, '0')}.spellsweep.${id}`);
    await writeOutput(
      file,
      events.map((event) => record(EVENT.encode(event).finish())),
    );
    files.push(file);
  }
  return files;
}

function tagOf({ name, metric }: MetricLine): string {
  return `${name}/${metric}`;
}

/** The step that a folder has given this id, or else the next. */
async function placeIn(folder: string, id: string): Promise<number> {
  const known = (await readdir(folder).catch(() => [])).flatMap((name) => {
    const parts = FILE.exec(name);
    return parts ? [{ step: Number(parts[1]), id: parts[2] }] : [];
  });
  return known.find((own) => own.id === id)?.step ?? Math.max(-1, ...known.map(({ step }) => step)) + 1;
}

/** A TFRecord: the length and the bytes, each followed by its masked checksum. */
function record(bytes: Uint8Array): Uint8Array {
  const length = Buffer.alloc(8);
  length.writeUInt32LE(bytes.length);
  return Buffer.concat([length, bytes].flatMap((part) => [part, checksum(part)]));
}

function checksum(bytes: Uint8Array): Uint8Array {
  const crc = crc32c.buf(bytes);
  const masked = Buffer.alloc(4);
  masked.writeUInt32LE((((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0);
  return masked;
}
