const MARGIN = { top: 8, right: 4, bottom: 24, left: 28 };
const LABEL_WIDTH = 84;

/** Draws `points`, each `{ label, solar, load }`, with solar as bars or as an area. */
export function drawChart(container, { points, step, shape, description }) {
  const { clientWidth: width, clientHeight: height } = container;
  const ticks = Math.ceil(Math.max(...points.flatMap(({ solar, load }) => [solar, load])) / step);
  const slot = (width - MARGIN.left - MARGIN.right) / points.length;
  const floor = height - MARGIN.bottom;
  const x = (index) => MARGIN.left + slot * (index + 0.5);
  const y = (value) => floor - (value / (ticks * step)) * (floor - MARGIN.top);
  const path = (series) => points.map((point, index) => `${x(index)},${y(point[series])}`).join(" ");

  const grid = Array.from({ length: ticks + 1 }, (_, tick) => {
    const level = y(tick * step);
    return `<line x1="${MARGIN.left}" x2="${width}" y1="${level}" y2="${level}"/>
      <text x="${MARGIN.left - 8}" y="${level + 4}" text-anchor="end">${tick * step}</text>`;
  });
  const every = Math.ceil(LABEL_WIDTH / slot);
  const labels = points.map(({ label }, index) =>
    index % every === 0 && x(index) < width - 20
      ? `<text x="${x(index)}" y="${height - 4}" text-anchor="middle">${label}</text>`
      : "",
  );
  const bars = points.map(
    ({ solar }, index) =>
      `<rect x="${x(index) - slot * 0.33}" y="${y(solar)}" width="${slot * 0.66}" height="${floor - y(solar)}" rx="3"/>`,
  );
  const area = `<polygon points="${x(0)},${floor} ${path("solar")} ${x(points.length - 1)},${floor}"/>
    <polyline points="${path("solar")}"/>`;

  container.innerHTML = `<svg role="img" aria-label="${description}" viewBox="0 0 ${width} ${height}">
    ${grid.join("")}${labels.join("")}
    <g class="solar">${shape === "bars" ? bars.join("") : area}</g>
    <polyline class="load" points="${path("load")}"/>
  </svg>`;
}
