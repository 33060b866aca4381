/** What other programs note about the columns of a Parquet or Arrow file. */
import { z } from 'zod';
import type { Added } from './table.js';

const hubMetadata = z.object({ info: z.object({ features: z.record(z.string(), z.unknown()) }) });
const classLabel = z.object({ _type: z.literal('ClassLabel'), names: z.array(z.string()) });

/** The metadata key under which `datasets` describes the columns of a Parquet or Arrow file. */
export const FEATURES_KEY = 'huggingface';

/** By dotted name, the class names in that description. */
export function readClassNames(json = '{}'): Map<string, string[]> {
  return new Map(classNamesIn(hubMetadata.safeParse(JSON.parse(json)).data?.info.features, []));
}

function classNamesIn(feature: unknown, path: string[]): [string, string[]][] {
  const names = classLabel.safeParse(feature).data?.names;
  if (names) return [[path.join('.'), names]];
  // A list is described by its item, either in brackets or as the `feature` of a Sequence or a List.
  if (Array.isArray(feature)) return classNamesIn(feature[0], path);
  const members = z.record(z.string(), z.unknown()).safeParse(feature).data ?? {};
  if (typeof members._type === 'string') return classNamesIn(members.feature, path);
  return Object.entries(members).flatMap(([key, inner]) => classNamesIn(inner, [...path, key]));
}

const SPARK_SCHEMA = 'org.apache.spark.sql.parquet.row.metadata';
/** Readers that find none of these go by the file's own schema. */
const OTHER_SCHEMAS = ['parquet.avro.schema', 'avro.schema', 'iceberg.schema'];

/** Spark trusts its note over the file's schema, so it would not see a column that the note lacks. */
export function extendedNotes(notes: Map<string, string>, { columns, types }: Added): Map<string, string> {
  const extended = new Map([...notes].filter(([key]) => !OTHER_SCHEMAS.includes(key)));
  const fields = columns.map((name, at) => ({
    name,
    type: types[at] === 'text' ? 'string' : 'double',
    nullable: true,
    metadata: {},
  }));
  try {
    const spark = JSON.parse(notes.get(SPARK_SCHEMA) ?? '') as { fields: object[] };
    extended.set(SPARK_SCHEMA, JSON.stringify({ ...spark, fields: [...spark.fields, ...fields] }));
  } catch {
    extended.delete(SPARK_SCHEMA);
  }
  return extended;
}
