import type { Tools } from '../world.ts';
import type { Context, SkillProvider } from './context.ts';
import { attempt } from './warn.ts';

/** DSH's rank for packaged skills. A project's or a user's skill of the same name comes first. */
const BUNDLED_RANK = 600;

export function provideSkills(ctx: Context, row: string, skills: () => Promise<Tools.Skill[]>): void {
  const provider = `dsh-pages-${row}`;
  const common = { provider, source: 'bundled', invocation: { modelInvocable: true, userInvocable: true } };
  const create = (): SkillProvider => ({
    name: provider,
    list: async () =>
      (await skills()).map(({ name, description }) => ({
        ...common,
        name,
        description,
        rank: BUNDLED_RANK,
        locator: name,
      })),
    async get({ name }) {
      const skill = (await skills()).find((candidate) => candidate.name === name);
      return skill && { ...common, name, description: skill.description, content: skill.content };
    },
  });
  ctx.inject(
    ['skills'],
    (scope) => void attempt('provide its skills', () => scope.skills.registerProvider(create)),
  );
}
