import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/**
 * Opens `url` in a context of its own, which reaches nothing but the origin of `url`.
 * `faults` collects console errors and failed or foreign requests; `requests` has every request.
 */
export async function visit(t, browser, url, options = {}) {
  const context = await browser.newContext(options);
  t.after(() => context.close());
  const [faults, requests] = [[], []];
  await context.route('**', (route) => {
    requests.push(route.request());
    return new URL(route.request().url()).origin === new URL(url).origin ? route.continue() : route.abort();
  });
  const page = await context.newPage();
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('requestfailed', (request) => faults.push(`failed: ${request.url()}`));
  await page.goto(url);
  return { context, page, faults, requests };
}

/** The serious and critical findings of axe-core, in `scope` if one is given. */
export async function seriousFindings(page, scope, options = {}) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(
    ([within, how]) => globalThis.axe.run(within ?? document, how),
    [scope, options],
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
