/** What real DSH offers a model, and how the plugin loads, fails and unloads. */
import assert from 'node:assert/strict';
import { globSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { installedHome, startDsh, startDshWeb } from '../support/dsh.mjs';
import { ROOT, writeFiles } from '../support/paths.mjs';

const catalog = JSON.parse(readFileSync(join(ROOT, 'dist', 'components', 'catalog.json'), 'utf8'));
const AGENT_TOOLS = catalog.tools.filter((tool) => tool.forAgents).map((tool) => tool.name);
const GUIDANCE = catalog.promptSections.find(({ row }) => row === 'gh-pages-artifacts').text.trim();
const SKILL = catalog.skills.find(({ name }) => name === 'artifact-pages');

const oursIn = ({ tools }) => catalog.tools.map((tool) => tool.name).filter((name) => tools.includes(name));
const mentionsSkill = ({ messages }) =>
  messages.some(({ role, content }) => role !== 'system' && JSON.stringify(content).includes(SKILL.name));

test('the first request has the agents’ tools, the guidance and the skill', async (t) => {
  const dsh = await startDsh(t, {});
  assert.deepEqual(oursIn(dsh.request), AGENT_TOOLS);
  assert.ok(!dsh.request.tools.includes('setup'));
  assert.ok(dsh.request.system.includes(GUIDANCE));
  assert.ok(mentionsSkill(dsh.request));
  assert.ok((await dsh.call('skill', { name: SKILL.name })).includes(SKILL.content.trim()));
  assert.equal((await dsh.finish()).stderr, '');
});

test('promptGuidance and bundledSkill apply from the first request', async (t) => {
  const dsh = await startDsh(t, { options: { promptGuidance: false, bundledSkill: false } });
  assert.deepEqual(oursIn(dsh.request), AGENT_TOOLS);
  assert.ok(!dsh.request.system.includes(GUIDANCE));
  assert.ok(!mentionsSkill(dsh.request));
  assert.match(await dsh.call('skill', { name: SKILL.name }), /^Error/);
  await dsh.finish();
});

test('a later start offers the same with no word from the component, until anything changes', async (t) => {
  const home = await installedHome();
  const installed = (path) => join(home, 'profiles/headless/node_modules/dsh-pages/dist', path);
  async function start(options) {
    const dsh = await startDsh(t, { home, options });
    const { stderr } = await dsh.finish();
    return { tools: oursIn(dsh.request), guided: dsh.request.system.includes(GUIDANCE), stderr };
  }
  const unguided = { tools: AGENT_TOOLS, guided: false, stderr: '' };
  assert.deepEqual(await start({ promptGuidance: false }), unguided);
  assert.deepEqual(await start({}), { ...unguided, guided: true });
  for (const kept of globSync(join(home, 'dsh-pages/cache/catalogs/*'))) truncateSync(kept, 100);
  assert.deepEqual(await start({ promptGuidance: false }), unguided);

  writeFileSync(installed('host/worker.cjs'), 'not (');
  assert.deepEqual(await start({ promptGuidance: false }), unguided);
  writeFileSync(installed('components/pages.sha256'), 'another release');
  assert.match((await start({ promptGuidance: false })).stderr, /could not be described/);
});

test('a user’s skill of the same name overrides the bundled one', async (t) => {
  const skill = `---\nname: ${SKILL.name}\ndescription: House style\n---\nAlways use green.\n`;
  const home = await writeFiles(await installedHome(), { [`skills/${SKILL.name}/SKILL.md`]: skill });
  const dsh = await startDsh(t, { home });
  assert.match(await dsh.call('skill', { name: SKILL.name }), /Always use green/);
  await dsh.finish();
});

test('a subagent is not shown what it may not use', async (t) => {
  const dsh = await startDsh(t, { options: { subagentAccess: 'none' } });
  const backToParent = await dsh.delegate();
  assert.deepEqual(
    oursIn(dsh.request).filter((name) => name.startsWith('artifact_')),
    [],
  );
  assert.ok(!dsh.request.system.includes(GUIDANCE));
  backToParent();
  await dsh.inside(() => null);
  assert.deepEqual(oursIn(dsh.request), AGENT_TOOLS);
});

test('in code mode too, where the prompt lists the tools', async (t) => {
  // DSH runs the model's code in its sandbox otherwise, which not every machine has.
  const env = { DSH_TOOLS_MODE: 'ptc', DSH_PERMISSION_MODE: 'danger-full-access' };
  const dsh = await startDsh(t, { options: { subagentAccess: 'none' }, env });
  assert.match(dsh.request.system, /artifact_list/);
  await dsh.delegate();
  assert.doesNotMatch(dsh.request.system, /artifact_list/);
});

test('on the web, hideFromPresets applies from a session’s first request', async (t) => {
  const web = await startDshWeb(t);
  const sees = async (agentPreset) => (await web.prompt({ agentPreset })).tools.includes('artifact_publish');
  assert.deepEqual([await sees('minimal'), await sees('standard')], [false, true]);
});

for (const [options, fault] of [
  [{ approval: 'sometimes' }, /approval/],
  ['not a map', /gh-pages-artifacts/],
]) {
  test(`DSH boots with the configuration ${JSON.stringify(options)}, and the tools name the fault`, async (t) => {
    const dsh = await startDsh(t, { options });
    const result = await dsh.call('artifact_list', {});
    assert.match(result, /^Error: \[invalid-config\] .+\n.+/);
    assert.match(result, fault);
    await dsh.finish();
  });
}

for (const damaged of [
  'components/catalog.json',
  'components/pages/component.core.wasm',
  'host/worker.cjs',
]) {
  test(`DSH boots and says so when ${damaged} is damaged`, async (t) => {
    const home = await installedHome();
    writeFileSync(join(home, 'profiles/headless/node_modules/dsh-pages/dist', damaged), 'not (');
    const dsh = await startDsh(t, { home });
    assert.match(await dsh.call('artifact_list', {}), /^Error: (unknown tool|\[host-failed\])/);
    assert.match((await dsh.finish()).stderr, /^dsh-pages: /);
  });
}

test('a reload applies new options, and unloading leaves no worker or registration', async (t) => {
  const dsh = await startDsh(t, {});
  const traces = () =>
    dsh.inside(async (ctx) => ({
      workers: process.report.getReport().workers.length > 0,
      service: Boolean(ctx.get('dshPages')),
      skill: (await ctx.get('skills').list()).some(({ name }) => name === 'artifact-pages'),
    }));
  const update = (change) =>
    dsh.inside(`async (ctx) => {
      const rows = [...ctx.get('loader').entries()].filter(({ options }) => options.name.startsWith('dsh-pages/'));
      for (const row of rows) await row.update((${change})(row.options.id));
    }`);
  assert.deepEqual(await traces(), { workers: true, service: true, skill: true });

  await update((id) => (id === 'gh-pages-artifacts' ? { config: { promptGuidance: false } } : {}));
  assert.deepEqual(oursIn(dsh.request), AGENT_TOOLS);
  assert.ok(!dsh.request.system.includes(GUIDANCE));

  await update(() => ({ disabled: true, config: {} }));
  assert.deepEqual(oursIn(dsh.request), []);
  assert.deepEqual(await traces(), { workers: false, service: false, skill: false });

  await update(() => ({ disabled: false }));
  assert.ok(dsh.request.system.includes(GUIDANCE));
  assert.doesNotMatch(await dsh.call('artifact', { command: 'list' }), /^Error/);
  assert.deepEqual(await traces(), { workers: true, service: true, skill: true });
  assert.equal((await dsh.finish()).stderr, '');
});
