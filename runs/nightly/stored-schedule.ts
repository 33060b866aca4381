import { scheduleKey, SCHEDULES } from '../../lib/store/keys.js';
import type { Store } from '../../lib/store/store.js';
import type { NightPlan } from './night.js';

/** What a store knows of a schedule, so that `rm`, `gc` and a resumed night need no Temporal. */
export interface StoredSchedule {
  name: string;
  /** Its plan. There are two during an update, the new one last, and none once it is deleted. */
  plans: NightPlan[];
}

export function readSchedule(store: Store, name: string): Promise<StoredSchedule | undefined> {
  return store.read(scheduleKey(name));
}

export function writeSchedule(store: Store, schedule: StoredSchedule): Promise<void> {
  return store.write(scheduleKey(schedule.name), schedule);
}

export async function storedSchedules(store: Store): Promise<StoredSchedule[]> {
  const keys = (await store.objects.list(SCHEDULES)).filter((key) => key.endsWith('.json'));
  const found = await Promise.all(keys.sort().map((key) => store.read<StoredSchedule>(key)));
  return found.filter((schedule) => schedule !== undefined);
}
