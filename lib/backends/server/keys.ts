import { InputError } from '../../errors.js';

/** A suffix, as in SPELLSWEEP_SERVER_KEY_LAB, tells the keys of several servers apart. */
const KEY_VARIABLE = /^SPELLSWEEP_SERVER_KEY(_\w+)?$/;

export interface Key {
  variable: string;
  value: string;
}

/**
 * The key that this process may send to an address. Each key's own SPELLSWEEP_SERVER_URL variable lists where it may
 * go, so that no config can send it elsewhere. Of several keys, the one with the longest address wins.
 */
export function keyFor(url: URL, env = process.env): Key | undefined {
  const allowed = Object.entries(env).flatMap(([variable, written = '']) => {
    const value = written.trim();
    if (!KEY_VARIABLE.test(variable) || value === '') return [];
    return addressesOf(variable, env)
      .filter((address) => `${url.origin}${url.pathname}`.startsWith(`${address}/`))
      .map((address) => ({ variable, value, length: address.length }));
  });
  const key = allowed.sort((a, b) => b.length - a.length).at(0);
  if (key && !/^[!-~]+$/.test(key.value))
    throw new InputError(
      `${key.variable} holds a space or a character outside ASCII. Set it to the key alone.`,
    );
  return key && { variable: key.variable, value: key.value };
}

function addressesOf(keyVariable: string, env: NodeJS.ProcessEnv): string[] {
  const variable = keyVariable.replace('_KEY', '_URL');
  return (env[variable]?.match(/[^\s,]+/g) ?? []).map((written) => {
    const url = URL.parse(written);
    if (!url || !/^https?:$/.test(url.protocol))
      throw new InputError(`${variable} must list web addresses, such as http://gpu7:8000/v1.`);
    // A server may have routes beside its /v1.
    return url.origin + url.pathname.replace(/(?:\/v1)?\/*$/, '');
  });
}
