import { decodeText, readBytes } from '../datasets/text-file.js';
import { Place } from './place.js';

const MAX_MEGABYTES = 8;

/** The text of a config or a prompt file. The limit stops a data file, named by mistake, before it is parsed. */
export async function readSettingsFile(file: string): Promise<string> {
  const bytes = await readBytes(file);
  if (bytes.length > MAX_MEGABYTES * 1e6) {
    throw new Place(file).error(
      `is past the limit of ${MAX_MEGABYTES} MB for a config or prompt file. Check the path, or split the file.`,
    );
  }
  return (await decodeText(bytes, file)).replace(/\r\n?/g, '\n');
}
