import { useHas } from '../activity.ts';
import { t } from '../language.ts';
import { Loaded } from '../parts/states.tsx';
import { useQuery } from '../query.ts';
import { Checklist } from './checklist.tsx';
import { HtmlRun } from './htmlrun.tsx';
import { Options } from './options.tsx';

export function Settings() {
  const has = useHas();
  const settings = useQuery('pages_settings', has.pages ? {} : undefined, { live: true });
  return (
    <div className="dp dp-settings">
      <h2>{t('publishing')}</h2>
      {has.pages && (
        <Loaded query={settings}>
          {({ token, options, defaultRepo }) => (
            <>
              <Checklist token={token} />
              <Options options={options} defaultRepo={defaultRepo} />
            </>
          )}
        </Loaded>
      )}
      {has.htmlrun && <HtmlRun />}
    </div>
  );
}
