// Sample readings from a simple model of the sun, the clouds and a household.

const PEAK_KW = 6.4;
const LAST_DAY = Date.UTC(2026, 5, 30);
const DAY_MS = 86_400_000;

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Between 0 and 1, and the same on every visit. */
const noise = (seed) => Math.abs(Math.sin(seed * 12.9898) * 43_758.5453) % 1;

const bump = (hour, centre, width) => Math.exp(-(((hour - centre) / width) ** 2));

function day(daysAgo) {
  const season = 1 - (daysAgo / 190) ** 2;
  const sky = 1 - 0.65 * noise(daysAgo + 1) ** 2;
  const activity = 0.8 + 0.45 * noise(daysAgo + 400);
  const hours = Array.from({ length: 24 }, (_, hour) => ({
    solar: PEAK_KW * 0.8 * sky * season * bump(hour, 13, 3.7 * season),
    load: activity * (0.3 + 0.9 * bump(hour, 7.5, 1.4) + 0.6 * bump(hour, 13, 2) + 1.5 * bump(hour, 19, 2)),
  }));
  return {
    date: new Date(LAST_DAY - daysAgo * DAY_MS),
    hours,
    solar: sum(hours.map(({ solar }) => solar)),
    load: sum(hours.map(({ load }) => load)),
    exported: sum(hours.map(({ solar, load }) => Math.max(0, solar - load))),
  };
}

/** `count` days, the oldest first, that end `daysAgo` before the last reading. */
export function readings(count, daysAgo = 0) {
  return Array.from({ length: count }, (_, index) => day(daysAgo + count - 1 - index));
}
