/** A pull request's merge button, and what stands in its way. The component decides both. */
import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { useState } from 'react';
import type { Output } from '../door.ts';
import { t } from '../language.ts';
import { Icon } from '../parts/icon.tsx';
import { Link } from '../parts/link.tsx';
import type { Repository } from './panel.tsx';

type Viewed = Required<Output<'github_pr'>>;
type Readiness = NonNullable<Viewed['details']['readiness']>;

interface Props extends Repository {
  pull: Viewed['pullRequest'];
  readiness: Readiness;
}

export function MergeButton({ run, report, pull: { number, sha }, readiness }: Props) {
  const { obstacle, methods, unmetRules, offersBypass } = readiness;
  const [chosen, setChosen] = useState<string>();
  const method = methods.find((each) => each === chosen) ?? methods[0];
  // `sha` is the head on screen: a commit pushed since then is not merged unseen.
  const merge = (bypass: boolean) =>
    report(
      run(
        'github_pr',
        { action: 'merge', number, method, sha, bypass },
        { title: t('mergeThis'), verb: t('merge') },
      ),
    );

  const isBlocked = unmetRules.length > 0;
  return (
    <>
      {!obstacle && (
        <select
          aria-label={t('mergeMethod')}
          value={method}
          onChange={(event) => setChosen(event.target.value)}
        >
          {methods.map((each) => (
            <option key={each} value={each}>
              {t(`method.${each}`)}
            </option>
          ))}
        </select>
      )}
      {!obstacle && isBlocked && offersBypass && (
        <Button size="sm" variant="outline" onClick={() => merge(true)}>
          {t('bypassAndMerge')}
        </Button>
      )}
      <Button size="sm" variant="primary" disabled={!!obstacle || isBlocked} onClick={() => merge(false)}>
        {t('merge')}
      </Button>
    </>
  );
}

/** Says why Merge is disabled, and where to go on. */
export function MergeNotice({ run, report, pull: { number, url }, readiness }: Props) {
  const { obstacle, unmetRules } = readiness;
  const reasons = obstacle ? [t(`obstacle.${obstacle}`)] : unmetRules.map((rule) => t(`unmet.${rule}`));
  if (reasons.length === 0) return null;
  return (
    <div className="dp-notice dp-warning">
      <Icon name="warning" />
      <div>
        {reasons.map((reason) => (
          <p key={reason}>{reason}</p>
        ))}
      </div>
      {obstacle === 'draft' ? (
        <Button
          size="sm"
          variant="outline"
          onClick={() => report(run('github_pr', { action: 'edit', number, draft: false }))}
        >
          {t('markReady')}
        </Button>
      ) : (
        <Link url={url}>{t('openOnGitHub')}</Link>
      )}
    </div>
  );
}
