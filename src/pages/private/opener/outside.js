// Decrypts the page and shows it in a frame with no origin, whose scripts cannot reach this
// window and so cannot read the key.

const NONCE_BYTES = 12;
// A link that was copied from a sentence may bring a full stop after these.
const KEY_CHARACTERS = 43;
// Popups stay sandboxed: one that escaped onto this origin could reach this window.
const SANDBOX = 'allow-scripts allow-modals allow-downloads allow-forms allow-popups';

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} base64 */
function decode(base64) {
  const binary = atob(base64.replaceAll('-', '+').replaceAll('_', '/'));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at += 1) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

async function decrypt() {
  const bytes = decode(location.hash.slice(1, 1 + KEY_CHARACTERS));
  const key = await crypto.subtle.importKey('raw', bytes, 'AES-GCM', false, ['decrypt']);
  const sealed = decode(element('ciphertext').textContent);
  const additionalData = new TextEncoder().encode('dsh-pages 1 page');
  const cipher = { name: 'AES-GCM', iv: sealed.subarray(0, NONCE_BYTES), additionalData };
  return new TextDecoder().decode(await crypto.subtle.decrypt(cipher, key, sealed.subarray(NONCE_BYTES)));
}

/** @param {string} html */
function show(html) {
  const helper = Object.assign(document.createElement('script'), {
    textContent: element('inside').textContent,
  });
  const frame = document.createElement('iframe');
  frame.title = document.title;
  frame.setAttribute('sandbox', SANDBOX);
  frame.allow = 'fullscreen *; clipboard-write *';
  // The base keeps links to #sections inside the frame.
  frame.srcdoc = `<!doctype html><base href="about:srcdoc">${helper.outerHTML}${html}`;
  frame.addEventListener('load', () => frame.focus(), { once: true });
  document.body.append(frame);

  addEventListener('message', ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.title) document.title = frame.title = String(data.title);
    if (data.height)
      frame.style.cssText = `--width: ${Number(data.width)}px; --height: ${Number(data.height)}px`;
    const link = String(data.link);
    if (/^(https?|mailto|tel):/.test(link)) open(link, '_blank', 'noopener,noreferrer');
  });
}

/** @param {string} fault */
function explain(fault) {
  element(fault).hidden = false;
  element(fault).parentElement?.removeAttribute('hidden');
}

addEventListener('hashchange', () => location.reload());
if (!location.hash) explain('no-key');
else if (isSecureContext) decrypt().then(show, () => explain('wrong-key'));
else explain('insecure');
