/** From nothing to a first link. The component checks each step. */
import { Button, Input } from '@deepseek-ai/dsh-client-ui-primitives';
import { type FormEvent, type ReactNode, useState } from 'react';
import { useAction } from '../action.tsx';
import { type Output, send } from '../door.ts';
import { type Phrase, t } from '../language.ts';
import { Icon } from '../parts/icon.tsx';
import { Link } from '../parts/link.tsx';
import { type Publication, Published } from '../parts/published.tsx';
import { Busy, Notes, Problem } from '../parts/states.tsx';
import { useQuery } from '../query.ts';

type Token = Output<'pages_settings'>['token'];
type Check = Output<'pages_checklist'>['token'];

export function Checklist({ token }: { token: Token }) {
  const checklist = useQuery('pages_checklist', {}, { live: true });
  const action = useAction();
  const [first, setFirst] = useState<Publication>();
  const steps = checklist.value;

  const setUp = () => action.run('setup', {}, { title: t('setUpStep'), verb: t('goAhead') });
  async function publishFirst() {
    const confirm = { title: t('publishThis'), verb: t('publish') };
    setFirst(await action.run('artifact_publish', { content: t('firstPage') }, confirm));
  }

  return (
    <section aria-label={t('pages')}>
      <div className="dp-line">
        <h3 className="dp-grow">{t('pages')}</h3>
        {!steps && !checklist.error && <Busy>{t('checking')}</Busy>}
        <Button size="sm" icon={<Icon name="refresh" size={14} />} onClick={checklist.retry}>
          {t('checkAgain')}
        </Button>
      </div>
      {checklist.error && <Problem error={checklist.error} />}
      <ol className="dp-steps">
        <Step number={1} name="tokenStep" check={steps?.token}>
          <TokenField token={token} login={steps?.token.detail} />
        </Step>
        <Step number={2} name="siteStep" check={steps?.site}>
          {steps?.site.done ? (
            steps.site.detail && <Link url={steps.site.detail} />
          ) : (
            <>
              <p className="dp-quiet">{t('siteHint')}</p>
              <Button size="sm" variant={steps?.token.done ? 'primary' : 'outline'} onClick={setUp}>
                {t('setUp')}
              </Button>
            </>
          )}
        </Step>
        <Step number={3} name="linkStep" check={steps?.link}>
          {first && <Published {...first} fresh />}
          {!first && steps?.link.detail && <Link url={steps.link.detail} />}
          {!first && !steps?.link.done && (
            <>
              <p className="dp-quiet">{t('linkHint')}</p>
              <Button size="sm" variant="primary" disabled={!steps?.site.done} onClick={publishFirst}>
                {t('publishFirst')}
              </Button>
            </>
          )}
        </Step>
      </ol>
      {action.status}
    </section>
  );
}

function Step({
  number,
  name,
  check,
  children,
}: {
  number: number;
  name: Phrase;
  check?: Check;
  children: ReactNode;
}) {
  return (
    <li data-done={check?.done || undefined}>
      <span className="dp-step" role="img" aria-label={t(check?.done ? 'done' : 'toDo')}>
        {check?.done ? <Icon name="check" size={14} /> : number}
      </span>
      <div>
        <strong>{t(name)}</strong>
        {children}
        <Notes notes={check?.problems} />
      </div>
    </li>
  );
}

/** Write-only: the field is emptied once it is saved, and nothing reads the token back. */
function TokenField({
  token: { name, source, createUrl },
  login,
}: {
  token: Token;
  login: string | undefined;
}) {
  const action = useAction();
  const [typed, setTyped] = useState('');
  const store = (value: string | null) =>
    action.enqueue(String(value), () => send({ op: 'token', value }).then(() => setTyped('')));

  function save(event: FormEvent) {
    event.preventDefault();
    void store(typed.trim());
  }

  return (
    <>
      <p className="dp-quiet">
        {login && `${t('signedInAs', { login })} `}
        {t(source === 'env' ? 'tokenFromEnvironment' : source ? 'tokenSaved' : 'tokenHint', { name })}{' '}
        {!source && <Link url={createUrl}>{t('createToken')}</Link>}
      </p>
      {source !== 'env' && (
        <form className="dp-line" onSubmit={save}>
          <Input
            className="dp-grow"
            type="password"
            autoComplete="off"
            aria-label={t('token')}
            placeholder={t(source ? 'replaceToken' : 'pasteToken')}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Button type="submit" size="sm" variant="primary" disabled={!typed.trim()}>
            {t('saveToken')}
          </Button>
          {source === 'file' && (
            <Button size="sm" variant="outline" onClick={() => store(null)}>
              {t('remove')}
            </Button>
          )}
        </form>
      )}
      {action.status}
    </>
  );
}
