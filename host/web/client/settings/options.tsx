import { Button, Input } from '@deepseek-ai/dsh-client-ui-primitives';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { useAction } from '../action.tsx';
import type { Output } from '../door.ts';
import { type Phrase, t } from '../language.ts';

type Values = Output<'pages_settings'>['options'];
type Named<Value> = { [Name in keyof Values]: Values[Name] extends Value ? Name : never }[keyof Values];

export function Options({ options, defaultRepo }: { options: Values; defaultRepo: string }) {
  const action = useAction();
  const prefix = useId();
  const [edits, setEdits] = useState<Partial<Values>>({});
  const [saved, setSaved] = useState(false);
  const values = { ...options, ...edits };
  const edited = JSON.stringify(values) !== JSON.stringify(options);

  function edit(name: keyof Values, value: unknown) {
    setSaved(false);
    setEdits({ ...edits, [name]: value });
  }

  async function save(event: FormEvent) {
    event.preventDefault();
    if (!(await action.run('pages_settings', { save: edits }))) return;
    setEdits({});
    setSaved(true);
  }

  const field = (name: keyof Values, control: ReactNode) => (
    <div className="dp-field">
      <div>
        <label htmlFor={prefix + name}>{t(`option.${name}`)}</label>
        <p id={`${prefix + name}-hint`} className="dp-quiet">
          {t(`hint.${name}`)}
        </p>
      </div>
      {control}
    </div>
  );
  const labelled = (name: keyof Values) => ({
    id: prefix + name,
    'aria-describedby': `${prefix + name}-hint`,
  });
  const text = (name: Named<string>, placeholder?: string) =>
    field(
      name,
      <Input
        {...labelled(name)}
        spellCheck={false}
        placeholder={placeholder}
        value={values[name]}
        onChange={(event) => edit(name, event.target.value)}
      />,
    );
  const select = <Name extends Named<string>>(name: Name, choices: Record<Values[Name], Phrase>) =>
    field(
      name,
      <select {...labelled(name)} value={values[name]} onChange={(event) => edit(name, event.target.value)}>
        {Object.entries<Phrase>(choices).map(([value, phrase]) => (
          <option key={value} value={value}>
            {t(phrase)}
          </option>
        ))}
      </select>,
    );
  const toggle = (name: Named<boolean>) =>
    field(
      name,
      <input
        {...labelled(name)}
        type="checkbox"
        role="switch"
        checked={values[name]}
        onChange={(event) => edit(name, event.target.checked)}
      />,
    );

  return (
    <form onSubmit={save}>
      <h3>{t('destination')}</h3>
      {select('repoStrategy', { shared: 'oneRepository', 'per-artifact': 'ownRepositories' })}
      {values.repoStrategy === 'shared' && text('repository', `${values.owner || 'owner'}/${defaultRepo}`)}
      {text('owner')}
      {values.repoStrategy === 'per-artifact' && text('repoPrefix')}
      {values.repoStrategy === 'per-artifact' &&
        select('repoVisibility', { public: 'public', private: 'privateRepository' })}
      {text('branch', 'gh-pages')}
      <h3>{t('commits')}</h3>
      {text('authorName')}
      {text('authorEmail')}
      <h3>{t('safety')}</h3>
      {select('approval', {
        'unless-full-access': 'askUnlessFullAccess',
        always: 'askAlways',
        off: 'askNever',
      })}
      {toggle('blockSecrets')}
      {toggle('noindex')}
      <div className="dp-save" data-edited={edited || undefined}>
        {action.status}
        <div className="dp-line">
          <span className="dp-grow dp-quiet" role="status">
            {saved && t('savedSettings')}
          </span>
          {edited && <Button onClick={() => setEdits({})}>{t('cancel')}</Button>}
          <Button type="submit" variant="primary" disabled={!edited}>
            {t('saveChanges')}
          </Button>
        </div>
      </div>
    </form>
  );
}
