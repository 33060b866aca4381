/** Bytes under slash-separated keys, in a folder or in S3. A reader never sees half of a write. */
export interface Objects {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** Of several writers at once, exactly one has its way. */
  putIfAbsent(key: string, bytes: Uint8Array): Promise<void>;
  /** The keys that start with `prefix`, in no set order. */
  list(prefix: string): Promise<string[]>;
  remove(key: string): Promise<void>;
}

export async function openObjects(location: string): Promise<Objects> {
  if (!location.startsWith('s3://')) return new (await import('./folder-objects.js')).FolderObjects(location);
  return new (await import('./s3-objects.js')).S3Objects(location);
}
