import { labelFile } from '../../../runs/predict/label-file.js';
import { answersBy } from '../../lib/selection/measured.js';

/** Writes a file's copy with the uncalibrated answers of a grid. */
export function labelWith(store, measured, files) {
  const { labels: classes } = measured.sample;
  const labels = classes.map((word) => ({ value: word, word }));
  return labelFile(store, files, { labels, classes }, [answersBy(measured, 'none')].values());
}
