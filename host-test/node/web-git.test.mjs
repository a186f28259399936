/** The Git panel in real `dsh web` and Chromium, with real git and the GitHub simulator. Its row is the only one. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { clonedWorkspace } from '../support/git.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';
import {
  assertAccessible,
  button,
  openPanel,
  press,
  startBrowser,
  startPanels,
  tabTo,
} from '../support/web.mjs';

const ODD_FILE = '<b>说明 & more.md';
const ODD_BRANCH = '<i>功能</i>';

test('git in DSH Web', async (suite) => {
  const { github } = await startSite(suite);
  const { workspace, env, git } = await clonedWorkspace(github);
  const dsh = await startPanels(suite, {
    workspace,
    env,
    patch: [
      { id: 'git-workbench', config: { apiBaseUrl: github.apiUrl } },
      ...['gh-pages-artifacts', 'artifact', 'htmlrun'].map((id) => ({ id, disabled: true })),
    ],
  });
  const open = await startBrowser(suite, dsh);
  const read = (path) => readFileSync(join(workspace, path), 'utf8');
  async function openGit(t, options) {
    const page = await open(t, options);
    const panel = await openPanel(page, 'Git');
    const says = (text) => panel.locator('.dp-foot').getByText(text).waitFor();
    return { page, panel, says };
  }

  await suite.test('a clean tree says so, and the rows that are off have no panels', async (t) => {
    const { page, panel } = await openGit(t);
    await panel.getByText('No changes').waitFor();
    assert.equal(await button(page, 'Artifacts').count(), 0);
    await assertAccessible(page);
  });

  await suite.test('quick clicks are all carried out, in order', async (t) => {
    await writeFiles(workspace, { 'a.txt': 'a', 'b.txt': 'b' });
    const { panel } = await openGit(t);
    await button(panel, 'Stage b.txt').waitFor();
    await button(panel, /^Stage .\.txt/).evaluateAll((buttons) => buttons.forEach((each) => each.click()));
    await button(panel, 'Unstage b.txt').waitFor();
    assert.equal(git('status', '--porcelain'), 'A  a.txt\nA  b.txt');
    git('reset', '--hard');
  });

  await suite.test('discard asks first', async (t) => {
    await writeFiles(workspace, { 'README.md': 'Spoilt\n' });
    const { page, panel } = await openGit(t, { colorScheme: 'dark' });
    await panel.getByText('+Spoilt').waitFor();
    await assertAccessible(page);
    await button(panel, 'Discard README.md').click();
    await button(page, 'Cancel').click();
    await panel.getByText('Working…').waitFor({ state: 'detached' });
    assert.equal(read('README.md'), 'Spoilt\n');
    await button(panel, 'Discard README.md').click();
    await button(page, 'Discard').click();
    await panel.getByText('No changes').waitFor();
    assert.equal(git('status', '--porcelain'), '');
  });

  await suite.test('the editor keeps line endings, and refuses to save over another change', async (t) => {
    await writeFiles(workspace, { [ODD_FILE]: 'one\r\n' });
    const { page, panel } = await openGit(t);
    await button(panel, 'Edit').click();
    const editor = panel.getByLabel(`Contents of ${ODD_FILE}`);
    await editor.fill('one\ntwo\n');
    await page.keyboard.press('Control+s');
    await panel.getByText('Saved', { exact: true }).waitFor();
    assert.equal(read(ODD_FILE), 'one\r\ntwo\r\n');

    await editor.fill('mine\n');
    await writeFiles(workspace, { [ODD_FILE]: 'theirs\n' });
    await page.keyboard.press('Escape');
    await openPanel(page, 'Git');
    await button(panel, 'Edit').click();
    assert.equal(await editor.inputValue(), 'mine\n');
    await button(panel, 'Save').click();
    await panel
      .getByRole('alert')
      .getByText(/changed/)
      .first()
      .waitFor();
    assert.deepEqual([read(ODD_FILE), await editor.inputValue()], ['theirs\n', 'mine\n']);
    await assertAccessible(page);
    await button(panel, 'Drop my edits').click();
    await editor.filter({ hasText: 'theirs' }).waitFor();
  });

  await suite.test('by keyboard alone: branch, stage, unstage, commit, history and push', async (t) => {
    const { page, panel, says } = await openGit(t);
    await press(page, button(panel, 'Branches'));
    await tabTo(page, panel.getByLabel('New branch name'));
    await page.keyboard.insertText(ODD_BRANCH);
    await page.keyboard.press('Enter');
    await panel.getByRole('listitem').filter({ hasText: 'Current' }).getByText(ODD_BRANCH).waitFor();
    await assertAccessible(page);

    await press(page, button(panel, 'Changes'));
    await press(page, button(panel, 'Stage all'));
    await press(page, button(panel, `Unstage ${ODD_FILE}`));
    await press(page, button(panel, `Stage ${ODD_FILE}`));
    await button(panel, 'Unstage all').waitFor();
    await tabTo(page, panel.getByLabel('Commit message'));
    await page.keyboard.insertText('Add <notes>');
    await page.keyboard.press('Control+Enter');
    await says(/^Committed 1 file/);
    await press(page, button(panel, 'History'));
    await panel.getByRole('listitem').getByText('Add <notes>').waitFor();
    await assertAccessible(page);

    await press(page, button(panel, 'Push'));
    await press(page, button(page.getByRole('dialog', { name: 'Push these commits?' }), 'Push'));
    await says(/^Pushed 1 commit/);
    assert.equal(String(await github.repo().read(ODD_BRANCH, ODD_FILE)), 'theirs\n');
  });

  await suite.test('a pull request is made, edited, commented on and, after asking, merged', async (t) => {
    const { page, panel, says } = await openGit(t);
    await button(panel, 'Pull requests').click();
    await panel.getByText('No pull requests').waitFor();
    await button(panel, 'New').click();
    await panel.getByLabel('Title').fill('Notes');
    await button(panel, 'Create pull request').click();
    await button(
      page.getByRole('dialog', { name: 'Create this pull request?' }),
      'Create pull request',
    ).click();
    await button(panel, 'Edit').click();
    await panel.getByLabel('Title').fill('Add <notes>');
    await button(panel, 'Save').click();
    await panel.getByRole('link', { name: 'Add <notes> #1' }).waitFor();
    await panel.getByLabel('Write a comment').fill('Ready.');
    await button(panel, 'Comment').click();
    await panel.locator('.dp-thread').getByText('Ready.').waitFor();
    await assertAccessible(page);

    await button(panel, 'Merge').click();
    const plan = page.getByRole('dialog', { name: 'Merge this pull request?' });
    await plan.waitFor();
    assert.equal(await github.repo().read('main', ODD_FILE), null);
    await button(plan, 'Merge').click();
    await says(/^Merged/);
    assert.equal(String(await github.repo().read('main', ODD_FILE)), 'theirs\n');
  });

  await suite.test('switch, pull, and branch deletion after asking', async (t) => {
    const { page, panel, says } = await openGit(t);
    await button(panel, 'Branches').click();
    await button(
      panel.getByRole('listitem').filter({ has: page.getByText('main', { exact: true }) }),
      'Switch',
    ).click();
    await says(/^Switched/);
    await button(panel, 'Fetch').click();
    await button(panel, /^Pull ?2$/).click();
    await says(/^Pulled/);
    await button(panel, `Delete ${ODD_BRANCH}`).click();
    await page.getByRole('dialog', { name: 'Delete this branch?' }).waitFor();
    assert.ok(git('branch').includes(ODD_BRANCH));
    await button(page, 'Delete').click();
    await says(/^Deleted/);
    assert.equal(git('branch'), '* main');
  });

  await suite.test('a remote’s branch is switched to from its row', async (t) => {
    git('push', 'origin', 'main:refs/heads/theirs');
    const { panel, says } = await openGit(t);
    await button(panel, 'Branches').click();
    await button(panel.getByRole('listitem').filter({ hasText: 'origin/theirs' }), 'Switch').click();
    await says(/^Switched to a new branch theirs/);
    assert.equal(git('rev-parse', '--abbrev-ref', '@{upstream}'), 'origin/theirs');
    git('switch', 'main');
  });

  await suite.test('a blocked merge says why, and bypasses only after its own question', async (t) => {
    const repo = github.repo();
    git('push', 'origin', 'main:refs/heads/release', 'main:refs/heads/urgent');
    await repo.commit('urgent', 'Mend it', { 'mend.txt': 'mended' });
    await repo.configure({ merging: { rules: { release: { review: true, linearHistory: true } } } });
    await fetch(`${github.apiUrl}/repos/${github.repository}/pulls`, {
      method: 'POST',
      headers: { authorization: `Bearer ${github.token}` },
      body: JSON.stringify({ title: 'Urgent', head: 'urgent', base: 'release', draft: true }),
    });
    const { page, panel, says } = await openGit(t);
    await button(panel, 'Pull requests').click();
    await button(panel, /^Urgent/).click();
    await button(panel, 'Ready for review').click();
    await panel.getByText('An approving review is required.').waitFor();
    assert.ok(await button(panel, 'Merge').isDisabled());
    const methods = await panel.getByLabel('Merge method').locator('option').allTextContents();
    assert.deepEqual(methods, ['Squash', 'Rebase']);
    await assertAccessible(page);

    const question = page.getByRole('dialog', { name: 'Check before you go on' });
    await button(panel, 'Bypass and merge').click();
    await question.getByText('Bypass the protection of release').waitFor();
    await button(question, 'Cancel').click();
    await panel.getByText('Working…').waitFor({ state: 'detached' });
    assert.equal(await repo.read('release', 'mend.txt'), null);
    await button(panel, 'Bypass and merge').click();
    await button(question, 'Go ahead').click();
    await says(/^Merged/);
    assert.equal(String(await repo.read('release', 'mend.txt')), 'mended');
  });

  await suite.test('a commit shows the repository’s hook before it runs', async (t) => {
    const [hook, marker] = [join(workspace, '.git/hooks/pre-commit'), join(scratchFolder(), 'ran')];
    writeFileSync(hook, `#!/bin/sh\ntouch '${marker}'\n`, { mode: 0o755 });
    t.after(() => rmSync(hook));
    await writeFiles(workspace, { 'app/page.txt': 'one\n' });
    const { page, panel, says } = await openGit(t);
    await button(panel, 'Stage all').click();
    await panel.getByLabel('Commit message').fill('Add a page');
    await button(panel, 'Commit').click();
    const plan = page.getByRole('dialog', { name: 'Commit these changes?' });
    await plan.getByText('its hooks (pre-commit)').waitFor();
    await button(plan, 'Cancel').click();
    await panel.getByText('Working…').waitFor({ state: 'detached' });
    assert.ok(!existsSync(marker));
    await button(panel, 'Commit').click();
    await button(plan, 'Commit').click();
    await says(/^Committed 1 file/);
    assert.ok(existsSync(marker));
  });

  await suite.test('in a folder of the repository, all its files are staged and no others', async (t) => {
    const many = Array.from({ length: 1001 }, (_, n) => [`app/new/${n}.txt`, '']);
    await writeFiles(workspace, { ...Object.fromEntries(many), 'README.md': 'Elsewhere\n' });
    await dsh.rpc('workspace', 'create', { path: join(workspace, 'app') });
    t.after(() => [git('reset', '--hard'), git('clean', '-fd')]);
    const { panel, says } = await openGit(t);
    await panel.getByLabel('Workspace').selectOption(join(workspace, 'app'));
    await panel.getByText('Not listed: 1 changed file outside this workspace.').waitFor();
    await button(panel, 'Stage all').click();
    await says(/^Staged 1001 files/);
    assert.equal(git('diff', '--name-only'), 'README.md');
    await button(panel, 'Unstage all').click();
    await says(/^Unstaged 1001 files/);
    assert.equal(git('diff', '--cached', '--name-only'), '');
  });

  await suite.test('it follows the open conversation, and says when that has no repository', async (t) => {
    const { workspace: plain } = await dsh.rpc('workspace', 'create', { path: scratchFolder() });
    (await dsh.prompt({ cwd: undefined, workspaceId: plain.workspaceId })).say('Done.');
    const page = await open(t);
    await page.getByRole('treeitem', { name: /A test/ }).click();
    const panel = await openPanel(page, 'Git');
    await panel
      .getByRole('alert')
      .getByText(/repository/)
      .first()
      .waitFor();
    await panel.getByLabel('Workspace').selectOption(workspace);
    await panel.getByText('No changes').waitFor();
  });
});
