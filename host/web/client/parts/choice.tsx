import { Pill } from '@deepseek-ai/dsh-client-ui-primitives';
import { type Phrase, t } from '../language.ts';

interface Props<Option> {
  label: string;
  options: readonly Option[];
  value: Option;
  onChange: (value: Option) => void;
}

/** One of a few, each named by its phrase. */
export function Choice<Option extends Phrase>({ label, options, value, onChange }: Props<Option>) {
  return (
    <div className="dp-choice" role="group" aria-label={label}>
      {options.map((option) => (
        <Pill
          key={option}
          active={option === value}
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {t(option)}
        </Pill>
      ))}
    </div>
  );
}
