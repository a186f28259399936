/** One section of an INI file, read and changed line by line so that the rest stays as it is. */

interface Line {
  text: string;
  opensSection: boolean;
  entry: [key: string, value: string] | undefined;
}

/** Lines above the first heading count as the section's. Names have no letter case. */
function parse(file: string, section: string): Line[] {
  let inside = true;
  return (file.match(/[^\r\n]*(\r\n?|\n)|[^\r\n]+/g) ?? []).map((ended) => {
    const text = ended.replace(/[\r\n]+$/, '');
    const heading = /^\[(.*)\]/.exec(text.trim())?.[1];
    if (heading !== undefined) inside = heading.trim().toLowerCase() === section;
    const [, key, value] = (inside && /^([^#;[=:][^=:]*)[=:](.*)/.exec(text.trim())) || [];
    const entry: Line['entry'] = key === undefined ? undefined : [key.trim().toLowerCase(), value!.trim()];
    return { text, opensSection: inside && heading !== undefined, entry };
  });
}

export function readSection(file: string, section: string): Map<string, string> {
  return new Map(parse(file, section).flatMap(({ entry }) => (entry?.[1] ? [entry] : [])));
}

/** No value removes the key. */
export function changeSection(
  file: string,
  section: string,
  changes: [string, string | undefined][],
): string {
  const kept = parse(file, section).filter(({ entry }) => !changes.some(([key]) => key === entry?.[0]));
  const heading = kept.findIndex(({ opensSection }) => opensSection);
  const lines = kept.map(({ text }) => text);
  if (heading < 0) lines.unshift(`[${section}]`);
  lines.splice(
    Math.max(heading, 0) + 1,
    0,
    ...changes.flatMap(([key, value]) => (value === undefined ? [] : [`${key} = ${value}`])),
  );
  const ending = file.includes('\r\n') ? '\r\n' : '\n';
  return lines.join(ending) + ending;
}
