import { drawChart } from "./chart.js";
import { readings, sum } from "./data.js";

const dates = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
const whole = new Intl.NumberFormat("en-GB", { maximumFractionDigits: 0 });
const change = new Intl.NumberFormat("en-GB", { style: "percent", signDisplay: "exceptZero" });

const total = (days, series) => sum(days.map((day) => day[series]));

const FIGURES = [
  { name: "Generated", unit: "kWh", of: (days) => total(days, "solar") },
  { name: "Used", unit: "kWh", of: (days) => total(days, "load") },
  { name: "Exported", unit: "kWh", of: (days) => total(days, "exported") },
  {
    name: "Use met by solar",
    unit: "%",
    of: (days) => (100 * (total(days, "solar") - total(days, "exported"))) / total(days, "load"),
  },
];

function showTotals(days) {
  const before = readings(days.length, days.length);
  const cards = FIGURES.map(
    ({ name, unit, of }) => `<div>
      <dt>${name}</dt>
      <dd class="figure">${whole.format(of(days))} <small>${unit}</small></dd>
      <dd class="note">${change.format(of(days) / of(before) - 1)} on the period before</dd>
    </div>`,
  );
  document.querySelector("#totals").innerHTML = cards.join("");
}

function showCharts(days) {
  drawChart(document.querySelector("#by-day"), {
    points: days.map(({ date, solar, load }) => ({ label: dates.format(date), solar, load })),
    step: 10,
    shape: "bars",
    description: `Energy generated and used on each of the last ${days.length} days`,
  });
  const mean = (hour, series) => sum(days.map(({ hours }) => hours[hour][series])) / days.length;
  drawChart(document.querySelector("#by-hour"), {
    points: days[0].hours.map((_, hour) => ({
      label: `${hour}:00`,
      solar: mean(hour, "solar"),
      load: mean(hour, "load"),
    })),
    step: 1,
    shape: "area",
    description: "Power by hour: generation peaks at 13:00, and use at 19:00",
  });
}

function showBestDays(days) {
  const best = days.toSorted((a, b) => b.solar - a.solar).slice(0, 5);
  const rows = best.map(({ date, solar, load, exported }) => {
    const cells = [solar, load, exported].map((value) => `<td>${value.toFixed(1)}</td>`);
    return `<tr><th scope="row">${dates.format(date)}</th>${cells.join("")}</tr>`;
  });
  document.querySelector("#best-days").innerHTML = rows.join("");
}

function show() {
  const days = readings(Number(document.querySelector("#period :checked").value));
  showTotals(days);
  showCharts(days);
  showBestDays(days);
}

document.querySelector("#period").addEventListener("change", show);
addEventListener("resize", show);
show();
