import { InputError } from '../../errors.js';

/** A suffix, as in SPELLSWEEP_SERVER_KEY_LAB, tells the keys of several servers apart. */
const KEY_VARIABLE = /^SPELLSWEEP_SERVER_KEY(_\w+)?$/;

const OPENAI_KEY = 'OPENAI_API_KEY';
const OPENAI_ADDRESS = 'https://api.openai.com/v1';

export interface Key {
  variable: string;
  value: string;
}

/**
 * The key that this process may send to an address. Each key's own SPELLSWEEP_SERVER_URL variable lists where it may
 * go, so that no config can send it elsewhere. Of several keys, the one with the longest address wins.
 */
export function keyFor(url: URL, env = process.env): Key | undefined {
  return allowedKey(url, serverKeys(env), env);
}

/** A paraphraser may also get OPENAI_API_KEY, at the addresses in OPENAI_BASE_URL or else at OpenAI's own. */
export function paraphraserKeyFor(url: URL, env = process.env): Key | undefined {
  const withDefault = { ...env, OPENAI_BASE_URL: env.OPENAI_BASE_URL?.trim() || OPENAI_ADDRESS };
  return allowedKey(url, [...serverKeys(env), [OPENAI_KEY, 'OPENAI_BASE_URL']], withDefault);
}

/** The variable of each key, and that of its addresses. */
function serverKeys(env: NodeJS.ProcessEnv): [string, string][] {
  const variables = Object.keys(env).filter((variable) => KEY_VARIABLE.test(variable));
  return variables.map((variable) => [variable, variable.replace('_KEY', '_URL')]);
}

function allowedKey(url: URL, keys: [string, string][], env: NodeJS.ProcessEnv): Key | undefined {
  const allowed = keys.flatMap(([variable, addresses]) => {
    const value = env[variable]?.trim();
    if (!value) return [];
    return addressesOf(addresses, env)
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

function addressesOf(variable: string, env: NodeJS.ProcessEnv): string[] {
  return (env[variable]?.match(/[^\s,]+/g) ?? []).map((written) => {
    const url = URL.parse(written);
    if (!url || !/^https?:$/.test(url.protocol))
      throw new InputError(`${variable} must list web addresses, such as http://gpu7:8000/v1.`);
    // A server may have routes beside its /v1.
    return url.origin + url.pathname.replace(/(?:\/v1)?\/*$/, '');
  });
}
