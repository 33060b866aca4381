import { randomLcg, randomNormal } from 'd3-random';
import { min, shuffle } from 'simple-statistics';
import { range, sumOf } from '../lib/lists.js';
import { raceWithTails } from '../lib/selection/tails.js';

/** What one cell's loss is made from. `row` and `cell` are standard normal, and `prompt` is uniform on 0 to 1. */
type Draws = Record<'row' | 'cell' | 'prompt', number>;

/** Made-up losses. A row's part is shared by all prompts, and a prompt's draw sets how it differs from them. */
export const SHAPES = {
  // Rows differ little here, so the race's allowance for an unseen row gives it the least help.
  normal: ({ row, cell, prompt }) => 100 + row + 10 ** prompt * cell,
  // Prompts also differ in how much a hard row raises them, which skews their gaps.
  skewed: ({ row, cell, prompt }) => Math.exp((0.55 + 0.1 * prompt) * row + 0.03 * cell),
  'heavy tails': ({ row, cell, prompt }) => Math.exp(1.2 * row + 0.05 * 10 ** prompt * cell),
  'skewed, heavy tails': ({ row, cell, prompt }) => Math.exp((1.1 + 0.2 * prompt) * row + 0.1 * cell),
  // 1% of the rows are garbled, and each prompt suffers from them in its own measure.
  'garbled rows': ({ row, cell, prompt }) =>
    Math.exp(0.6 * row + 0.03 * cell + (row > 2.326 ? 1 + 2 * prompt : 0)),
  // Half of the prompts have ten times the loss on 1% of the rows.
  'rare spikes': ({ row, cell, prompt }) =>
    Math.exp(0.6 * row + 0.03 * cell) * (prompt < 0.5 && cell > 2.326 ? 10 : 1),
} satisfies Record<string, (draws: Draws) => number>;

export interface Simulation {
  shape: keyof typeof SHAPES;
  prompts: number;
  rows: number;
  k: number;
  races: number;
  /** The standard deviation of the logarithms of the prompts' means. By default they are all but tied. */
  spread?: number;
  /** How much worse than the best k all other prompts are made, as a share. */
  gap?: number;
  tolerance?: number;
}

/** Making a pool takes longer than racing it. */
const ORDERS_PER_POOL = 10;

/**
 * Races seeded pools. Gives the share of cells scored, and of races that are wrong: a selected prompt is worse, by more
 * than the tolerance, than one ranked below it. `stated` is the share that state an error rate, and
 * `misstated` the share that do so and are wrong.
 */
export function simulate(simulation: Simulation): Record<'wrong' | 'stated' | 'misstated' | 'cells', number> {
  const { prompts, rows, k, races, tolerance = 0 } = simulation;
  const random = randomLcg(1);
  let pool: Float64Array[] = [];
  let means: number[] = [];
  let [wrong, stated, misstated, cells] = [0, 0, 0, 0];
  for (const index of range(races)) {
    if (index % ORDERS_PER_POOL === 0) {
      pool = poolOf(simulation, random);
      means = pool.map(meanOf);
    }
    const order = shuffle(range(rows), random);
    const lossesOf = (prompt: number, some: number[]) => some.map((row) => pool[prompt][row]);
    const legs = raceWithTails({ prompts, rows: order, k, tolerance, lossesOf, hasTails: true });
    let leg = legs.next();
    while (!leg.done) leg = legs.next();
    const { race, extreme, scout, hasSpikes } = leg.value;
    const ranked = race.ranking.map((prompt) => means[prompt]);
    const isWrong = ranked.slice(0, k).some((mean, rank) => mean > (1 + tolerance) * min(ranked.slice(rank)));
    wrong += Number(isWrong);
    stated += Number(!hasSpikes);
    misstated += Number(isWrong && !hasSpikes);
    cells += sumOf(range(prompts), (prompt) =>
      prompt === scout ? rows : race.reached[prompt] + extreme.length,
    );
  }
  return {
    wrong: wrong / races,
    stated: stated / races,
    misstated: misstated / races,
    cells: cells / (races * prompts * rows),
  };
}

/** Each prompt's losses, scaled so that its mean over these very rows is the one drawn for it. */
function poolOf(
  { shape, prompts, rows, k, spread = 1e-6, gap = 0 }: Simulation,
  random: () => number,
): Float64Array[] {
  const normal = randomNormal.source(random)();
  const levels = Float64Array.from(range(rows), () => normal());
  return range(prompts).map((index) => {
    const prompt = random();
    const losses = levels.map((row) => SHAPES[shape]({ row, prompt, cell: normal() }));
    const scale = (Math.exp(spread * normal()) * (index < k ? 1 : 1 + gap)) / meanOf(losses);
    return losses.map((loss) => loss * scale);
  });
}

function meanOf(losses: Float64Array): number {
  return losses.reduce((total, loss) => total + loss) / losses.length;
}
