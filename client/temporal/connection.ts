import {
  Client,
  Connection,
  defaultGrpcRetryOptions,
  isGrpcServiceError,
  makeGrpcRetryInterceptor,
} from '@temporalio/client';
import { loadClientConnectConfig } from '@temporalio/envconfig';
import { ExplainedError, InputError, messageOf } from '../../lib/errors.js';
import { clientConverter } from '../../workers/sealing.js';
import { keyOf } from './server-key.js';

type Interceptor = ReturnType<typeof makeGrpcRetryInterceptor>;
type Call = ReturnType<Parameters<Interceptor>[1]>;

const GRPC = { cancelled: 1, unavailable: 14 };

export interface TemporalTarget {
  connectionOptions: ReturnType<typeof loadClientConnectConfig>['connectionOptions'];
  namespace: string;
  /** Seals the payloads, on a private server. That of `serve` is found on connecting. */
  key?: string;
}

/** The server that TEMPORAL_ADDRESS or a temporal.toml profile names, with its TLS and API key. */
export function configuredTemporal(): TemporalTarget | undefined {
  try {
    const { connectionOptions, namespace } = loadClientConnectConfig();
    return connectionOptions.address ? { connectionOptions, namespace: namespace || 'default' } : undefined;
  } catch (error) {
    throw new InputError(`The TEMPORAL_ settings are wrong: ${messageOf(error)}`);
  }
}

/** `need` is a sentence that says why a private server won't do. */
export function requiredTemporal(need: string): TemporalTarget {
  const target = configuredTemporal();
  if (target) return target;
  throw new InputError(`${need} Set TEMPORAL_ADDRESS; \`spellsweep serve\` starts a server on this machine.`);
}

export function localTemporal(address: string, key?: string): TemporalTarget {
  return { connectionOptions: { address }, namespace: 'default', key };
}

/** As a run's status records it. */
export function serverName({ connectionOptions, namespace }: TemporalTarget): string {
  return `${connectionOptions.address}${namespace === 'default' ? '' : `, namespace ${namespace}`}`;
}

/** A call that ends as soon as it starts. */
const CLOSED_CALL = {
  start(metadata, listener) {
    listener?.onReceiveStatus?.({ code: GRPC.cancelled, details: 'The connection is closed.', metadata });
  },
  sendMessage() {},
  halfClose() {},
} satisfies Partial<Call> as unknown as Call;

/** The SDK retries a call from a timer. Once the connection is closed that would throw there, and end the process. */
function retryingUntil(closed: AbortSignal): Interceptor {
  const retrying = makeGrpcRetryInterceptor(defaultGrpcRetryOptions());
  return (options, call) =>
    retrying(options, closed.aborted ? call : (next) => (closed.aborted ? CLOSED_CALL : call(next)));
}

/** `closed` is aborted by the caller when it closes the connection. */
async function connect({ connectionOptions }: TemporalTarget, closed: AbortSignal): Promise<Connection> {
  try {
    return await Connection.connect({
      ...connectionOptions,
      connectTimeout: '5s',
      interceptors: [retryingUntil(closed)],
    });
  } catch (error) {
    throw new ExplainedError(
      `Can't reach Temporal at ${connectionOptions.address} (${messageOf(error)}). ` +
        'Check TEMPORAL_ADDRESS and its TLS settings, or start a server with `spellsweep serve`.',
    );
  }
}

export async function withClient<T>(
  target: TemporalTarget,
  work: (client: Client, key?: string) => Promise<T>,
): Promise<T> {
  const closing = new AbortController();
  const connection = await connect(target, closing.signal);
  try {
    const { namespace, connectionOptions } = target;
    const key = target.key ?? (await keyOf(connection.workflowService, connectionOptions.address));
    return await work(new Client({ connection, namespace, dataConverter: clientConverter(key) }), key);
  } catch (error) {
    if (!isUnavailable(error)) throw error;
    throw new ExplainedError(
      `Temporal at ${target.connectionOptions.address} stopped answering. Repeat the command: finished work is kept.`,
    );
  } finally {
    closing.abort();
    await connection.close();
  }
}

function isUnavailable(error: unknown): boolean {
  if (isGrpcServiceError(error)) return Number(error.code) === GRPC.unavailable;
  return error instanceof Error && isUnavailable(error.cause);
}

/** A connection succeeds whatever the namespace, and whatever the credentials may do in it. */
export async function requireNamespace({ workflowService, options: { namespace } }: Client): Promise<void> {
  await workflowService.describeNamespace({ namespace }).catch((error: unknown) => {
    throw new ExplainedError(
      `Can't use Temporal's namespace "${namespace}" (${messageOf(error)}). Check TEMPORAL_NAMESPACE and TEMPORAL_API_KEY.`,
    );
  });
}
