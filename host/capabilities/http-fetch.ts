import type { Exchange, Reply } from '../engine/protocol.ts';
import { request } from '../guest/bridge.ts';
import type { Http, Tools } from '../world.ts';
import type { Keyring } from './credentials.ts';

/** These carry authority or frame the request, and are the host's to set. */
const RESERVED_HEADERS = new Set([
  'authorization',
  'connection',
  'content-length',
  'cookie',
  'host',
  'proxy-authorization',
  'transfer-encoding',
]);
const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;
const LOOPBACK_HOST = /^(localhost|\[::1\]|127(\.\d+){3})$/;

export function httpFetch(grant: Tools.Grant, keyring: Keyring): typeof Http {
  return {
    fetch(batch) {
      const verdicts = batch.map((wanted) => admit(wanted, grant, keyring));
      const admitted = verdicts.filter((verdict) => typeof verdict !== 'string');
      const bodies = admitted.map(({ body }) => body.buffer as ArrayBuffer);
      const replies = request('send', [admitted], bodies).values();
      return verdicts.map((verdict) =>
        blanked(typeof verdict === 'string' ? denied(verdict) : replies.next().value!, keyring),
      );
    },
  };
}

/** The exchange to perform, or why the grant does not allow it. */
function admit(
  { credential, ...wanted }: Http.Request,
  grant: Tools.Grant,
  keyring: Keyring,
): Exchange | string {
  const url = URL.parse(wanted.url);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
    return 'the address is not an http or https URL';
  if (url.username || url.password) return 'the address has a user name or password';

  const isProbe = wanted.method === 'HEAD' && wanted.body.length === 0 && credential === undefined;
  const origins = [...grant.origins, ...Array.from(keyring.profiles.values(), ({ address }) => address)];
  const granted = origins.some((origin) => isOriginOf(url, origin));
  if (!granted && !(isProbe && mayProbe(url, grant.probe)))
    return `${url.origin} is not an origin that this tool may reach`;

  if (!HTTP_TOKEN.test(wanted.method)) return 'the method is malformed';
  for (const [name, value] of wanted.headers) {
    if (!HTTP_TOKEN.test(name) || !HEADER_VALUE.test(value)) return 'a header is malformed';
    if (RESERVED_HEADERS.has(name.toLowerCase())) return `the ${name} header is the host's to set`;
  }
  if (credential === undefined) return { ...wanted, url: url.href };

  const binding = keyring.binding(credential);
  if (!binding || !isOriginOf(url, keyring.originOf(binding)))
    return `the credential ${credential} is not bound to ${url.origin}`;
  const held = keyring.held(binding);
  if (!held) return `the credential ${credential} has no value`;
  if (!HEADER_VALUE.test(held.value)) return `the credential ${credential} has a character that no token has`;
  return {
    ...wanted,
    url: url.href,
    headers: [...wanted.headers, ['authorization', `Bearer ${held.value}`]],
  };
}

function isOriginOf(url: URL, origin: string | undefined): boolean {
  return origin !== undefined && URL.parse(origin)?.origin === url.origin;
}

function mayProbe(url: URL, probe: Tools.Probe): boolean {
  if (probe === 'any-https') return url.protocol === 'https:';
  return probe === 'loopback' && LOOPBACK_HOST.test(url.hostname);
}

function denied(detail: string): Reply {
  return { tag: 'err', val: { kind: 'denied', maybeSent: false, detail } };
}

function blanked(reply: Reply, keyring: Keyring): Reply {
  if (reply.tag === 'err')
    return { tag: 'err', val: { ...reply.val, detail: keyring.blank(reply.val.detail) } };
  const { status, headers, body } = reply.val;
  keyring.blankInPlace(body);
  return {
    tag: 'ok',
    val: {
      status,
      headers: headers.map(([name, value]) => [keyring.blank(name), keyring.blank(value)]),
      body,
    },
  };
}
