// An alert is written to the store before it is posted, and stays there until a receiver has taken it.
import { InputError, messageOf, PermanentError } from '../../lib/errors.js';
import { isPresent } from '../../lib/lists.js';
import { alertKey, alertsPrefix } from '../../lib/store/keys.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import { nightsIn, readNight, writeNight, type Night } from './night.js';
import { postAlert, webhookAddress } from './webhook.js';

export function needsAlert({ outcome, repeats }: Night): boolean {
  return outcome === 'failed' || (outcome === 'regression' && !repeats);
}

export function keepAlert(store: Store, night: Night): Promise<void> {
  return store.write(alertKey(night), night);
}

/** The nights whose alerts are undelivered, the oldest first. */
export async function waitingAlerts(store: Store, schedule: string): Promise<Night[]> {
  const keys = (await store.objects.list(alertsPrefix(schedule))).sort();
  return (await Promise.all(keys.map((key) => store.read<Night>(key).catch(unlessDamaged)))).filter(
    isPresent,
  );
}

/** Posts a schedule's waiting alerts in their order. With none, it still fails where the address is missing. */
export async function deliverAlerts(store: Store, schedule: string, variable: string): Promise<void> {
  webhookAddress(variable);
  let refusal: Error | undefined;
  for (const alert of await waitingAlerts(store, schedule)) {
    try {
      await postAlert(variable, alert);
    } catch (error) {
      // One that the receiver won't take must not hold up the others.
      if (!(error instanceof PermanentError || error instanceof InputError)) throw error;
      refusal = error;
      continue;
    }
    await store.objects.remove(alertKey(alert));
    const night = await readNight(store, alert).catch(unlessDamaged);
    if (night?.outcome === alert.outcome) await writeNight(store, { ...night, webhook: { posted: true } });
  }
  if (refusal) throw refusal;
  // The last night may tell of an outage that held up only earlier nights' alerts.
  const name = (await nightsIn(store, schedule)).at(-1);
  const last = name && (await readNight(store, name).catch(unlessDamaged));
  if (last?.webhook?.error && !needsAlert(last))
    await writeNight(store, { ...last, webhook: { posted: false } });
}

/** What a night's record says of its alert, after an attempt to deliver all that ended with `error`. */
export async function alertState(
  store: Store,
  night: Night,
  error?: unknown,
): Promise<NonNullable<Night['webhook']>> {
  const waiting = (await store.objects.list(alertKey(night))).length > 0 || undefined;
  return {
    posted: needsAlert(night) && !waiting,
    waiting,
    error: error === undefined ? undefined : messageOf(error),
  };
}
