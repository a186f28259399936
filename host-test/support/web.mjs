/** Real `dsh web` with the panels, in Chromium. A test file starts one of each, and shares them. */
import assert from 'node:assert/strict';
import { seriousFindings } from './browser.mjs';
import { launchChromium } from './chromium.mjs';
import { startDshWeb } from './dsh.mjs';

const PATIENCE_MS = 30_000;

/** `startDshWeb`, with its workspace registered and its door at hand. */
export async function startPanels(t, settings) {
  const dsh = await startDshWeb(t, settings);
  const { workspace } = await dsh.rpc('workspace', 'create', { path: dsh.workspace });

  /** One request to the door, as the page sends it. */
  const send = (request) => dsh.post('/api/dsh-pages/panel', request);

  /** Follows a call to its question or its end. */
  async function follow(request) {
    let reply = await send(request);
    while (reply.progress) reply = await send({ op: 'resume', call: reply.call });
    return reply;
  }

  /** Allows each plan, but no suspected secret. */
  async function call(tool, args = {}) {
    let reply = await follow({ op: 'call', tool, args });
    while (reply.question)
      reply = await follow({ op: 'resume', call: reply.call, allowed: !reply.personOnly });
    assert.ifError(reply.error);
    return reply.value;
  }

  return { ...dsh, workspaceId: workspace.workspaceId, turnsShown: 0, send, follow, call };
}

/** Returns `open(t, options)`, which gives a page that the test `t` may use, and fails it on an uncaught error. */
export async function startBrowser(suite, dsh) {
  const browser = await launchChromium();
  suite.after(() => browser.close());
  let isFirst = true;

  return async function open(t, options) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 860 },
      locale: 'en-US',
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(dsh.url);
    // DSH greets a new home with a notice, once.
    if (isFirst) await page.getByRole('button', { name: /^(Continue|继续)$/ }).click();
    isFirst = false;
    return page;
  };
}

/** Starts a turn in the registered workspace, and shows it. The test takes the model's seat. */
export async function startTurn(dsh, page) {
  let request = await dsh.prompt({ cwd: undefined, workspaceId: dsh.workspaceId });
  // The newest comes first, once it has its title.
  const sessions = page.getByRole('treeitem', { name: /A test/ });
  await sessions.nth(dsh.turnsShown++).waitFor();
  await sessions.first().click();
  return {
    async call(tool, args) {
      request.call(tool, args);
      request = await dsh.model.nextRequest();
      return request.lastResult;
    },
    end: () => request.say('Done.'),
  };
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });

/** A panel is a page of its own, or a dialog where DSH gives it none. */
export const panel = (page, name) =>
  page.getByRole('region', { name, exact: true }).or(page.getByRole('dialog', { name, exact: true }));

/** Opens a panel from the sidebar. */
export async function openPanel(page, name) {
  await button(page, name).click();
  return panel(page, name);
}

/** Presses Tab until `target` has the focus, and fails if it never does. */
export async function tabTo(page, target) {
  await target.waitFor();
  for (let presses = 0; presses < 80; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press('Tab');
  }
  assert.fail(`Tab does not reach ${target}`);
}

export async function press(page, target) {
  await tabTo(page, target);
  await page.keyboard.press('Enter');
}

/** Runs axe-core on our own parts of the page. */
export async function assertAccessible(page) {
  assert.deepEqual(await seriousFindings(page, { include: ['.dp, .dp-entry'] }, { iframes: false }), []);
}
