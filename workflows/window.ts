/** Takes items from the front of `queue`, `width` at a time, until it is empty or `stop` says so. */
export async function drain<T>(
  queue: T[],
  width: number,
  work: (item: T) => Promise<void>,
  stop: () => boolean = () => false,
): Promise<void> {
  const lane = async (): Promise<void> => {
    while (queue.length > 0 && !stop()) await work(queue.shift() as T);
  };
  await Promise.all(Array.from({ length: Math.min(width, queue.length) }, lane));
}
