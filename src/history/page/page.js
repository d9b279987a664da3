"use strict";
// Draws what `stats-history --format json` writes. Users' words only ever become text nodes.

const METRICS = { cpu: "CPU time", rss: "Peak memory", code: "Code size" };
const OPEN_KINDS = { "unclear": "Still unclear", "not-narrowed": "Not yet narrowed down", "not-searched": "Not yet searched" };
const BOX = { left: 52, right: 14, top: 28, bottom: 24, height: 175 };
const tip = document.getElementById("tip");

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(child => child));
  return node;
}
const html = (name, attributes, ...children) => filled(document.createElement(name), attributes, children);
const svg = (name, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const way = change => change.delta_pct > 0 ? "worse" : "better";

function percent(value, decimals = 1) {
  const digits = Math.abs(value).toFixed(decimals);
  return (Number(digits) ? value > 0 ? "+" : "−" : "") + digits + "%";
}

function figure(change) {
  if (!change) return "";
  const margin = change.ci_pct && (change.ci_pct[1] - change.ci_pct[0]) / 2;
  return percent(change.delta_pct) + (margin ? ` ± ${margin.toFixed(1)}` : change.ci_pct ? "" : " ± ?");
}

function amount(metric, value) {
  if (metric === "cpu") return value < 1 ? `${Math.round(value * 1000)} ms` : `${Number(value.toPrecision(3))} s`;
  const scale = Math.min(3, Math.floor(Math.log2(value) / 10));
  return `${Number((value / 1024 ** scale).toPrecision(3))} ${["B", "KiB", "MiB", "GiB"][scale]}`;
}

// Round numbers that cover the range. At least a point each way, so that noise looks like noise.
function ticksFor(values) {
  const low = Math.min(0, ...values), high = Math.max(0, ...values);
  const span = Math.max(high - low, 2);
  const unit = 10 ** Math.floor(Math.log10(span / 5));
  const step = unit * [1, 2, 5, 10].find(factor => factor * unit >= span / 5);
  const pad = (span - (high - low)) / 2, ticks = [];
  for (let i = Math.floor((low - pad) / step); i <= Math.ceil((high + pad) / step); i++) ticks.push(i * step);
  return ticks;
}

// Each anchor starts a line of its own, at zero.
function linesOf(series, metric) {
  return series.totals.filter(total => total.total[metric]).map(total => [
    { commit: series.byName.get(total.base), change: { delta_pct: 0, ci_pct: [0, 0] } },
    ...series.commits.filter(commit => commit.anchor === total.base && commit.commit !== total.base && commit.level[metric])
      .map(commit => ({ commit, change: commit.level[metric] })),
  ]);
}

function drawAxes(chart, series, ticks, x, y, width) {
  for (const tick of ticks) {
    chart.append(
      svg("line", { class: tick ? "grid" : "zero", x1: BOX.left, x2: width - BOX.right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: BOX.left - 10, y: y(tick) + 4, "text-anchor": "end" }, percent(tick, ticks[1] - ticks[0] < 1 ? 1 : 0)));
  }
  const last = series.commits.at(-1), floor = BOX.height - BOX.bottom;
  let free = 0;
  for (const commit of series.commits) {
    const at = x(commit), end = !commit.position ? "start" : commit === last ? "end" : "middle";
    if (commit.failed) chart.append(svg("text", { class: "broken", x: at, y: floor + 4, "text-anchor": "middle" }, "×"));
    if (commit === last || (at >= free && at < x(last) - 130)) {
      chart.append(svg("line", { class: "zero", x1: at, x2: at, y1: floor, y2: floor + 4 }),
        svg("text", { x: at, y: BOX.height - 6, "text-anchor": end }, commit.date));
      free = at + 140;
    }
  }
}

// A name that would overlap the next is left out.
function drawReleases(chart, series, x) {
  const floor = BOX.height - BOX.bottom;
  let free = Infinity;
  for (const release of series.releases.toReversed()) {
    const at = x(release), width = 8 * release.name.length + 6;
    const start = at - width < BOX.left ? at + 4 : at - width;
    chart.append(svg("line", { class: "release", x1: at, x2: at, y1: BOX.top, y2: floor }));
    if (start + width > free) continue;
    chart.append(svg("text", { x: start > at ? start : at - 4, y: floor - 4, "text-anchor": start > at ? "start" : "end" }, release.name));
    free = start;
  }
}

function drawLine(chart, series, metric, points, x, y) {
  points.forEach(({ commit, change }, i) => {
    const at = x(commit), before = points[i - 1];
    if (change.ci_pct) chart.append(svg("line", { class: "interval", x1: at, x2: at, y1: y(change.ci_pct[0]), y2: y(change.ci_pct[1]) }));
    if (before) {
      const step = series.steps.find(step => step.commit === commit.commit && step.metrics.includes(metric));
      const isOpen = series.open.some(gap => gap.commit === commit.commit);
      chart.append(svg("line", {
        class: step ? `jump ${way(step.change[metric])}` : isOpen ? "level open" : "level",
        x1: x(before.commit), y1: y(before.change.delta_pct), x2: at, y2: y(change.delta_pct),
      }));
    }
    chart.append(svg("circle", { class: "point", cx: at, cy: y(change.delta_pct), r: 2.5 }));
  });
}

// Numbers that would overlap are moved to the right.
function drawBadges(chart, series, metric, x) {
  let free = 0;
  series.steps.forEach((step, i) => {
    if (!step.metrics.includes(metric)) return;
    const at = x(series.byName.get(step.commit)), place = Math.max(at, free);
    free = place + 19;
    chart.prepend(svg("path", { class: "grid", fill: "none", d: `M${place} 18L${at} ${BOX.top}V${BOX.height - BOX.bottom}` }));
    chart.append(svg("a", { href: `#${series.anchor}-${i + 1}`, class: `badge ${way(step.change[metric])}` },
      svg("circle", { cx: place, cy: 10, r: 9 }), svg("text", { x: place, y: 14, "text-anchor": "middle" }, String(i + 1))));
  });
}

function showTip(series, commit, event) {
  const step = series.steps.find(step => step.commit === commit.commit);
  const lines = !commit.level ? [commit.failed ? "Does not build." : "Too far from an anchor to have a level."] :
    Object.keys(METRICS).filter(metric => commit.level[metric]).map(metric => `${METRICS[metric]} ${figure(commit.level[metric])}`);
  if (commit.level) lines.push(`against commit ${series.byName.get(commit.anchor).short}`);
  tip.replaceChildren(html("p", {}, html("code", {}, commit.short), ` ${commit.date}`), html("p", {}, html("b", {}, commit.subject)),
    step?.cause ? html("p", {}, step.cause) : "", ...lines.map(line => html("p", { class: "quiet" }, line)));
  tip.hidden = false;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

function followPointer(chart, series, x) {
  const cursor = svg("line", { class: "cursor", y1: BOX.top, y2: BOX.height - BOX.bottom });
  chart.addEventListener("pointermove", event => {
    const distance = commit => Math.abs(x(commit) - event.clientX + chart.getBoundingClientRect().left);
    const nearest = series.commits.reduce((a, b) => distance(b) < distance(a) ? b : a);
    chart.append(filled(cursor, { x1: x(nearest), x2: x(nearest) }, []));
    showTip(series, nearest, event);
  });
  chart.addEventListener("pointerleave", () => { cursor.remove(); tip.hidden = true; });
}

function chartOf(series, metric, width) {
  const lines = linesOf(series, metric);
  if (!lines.length) return [];
  const ticks = ticksFor(lines.flat().flatMap(({ change }) => change.ci_pct ?? change.delta_pct));
  const x = commit => BOX.left + commit.position / series.length * (width - BOX.left - BOX.right);
  const y = value => BOX.top + (ticks.at(-1) - value) / (ticks.at(-1) - ticks[0]) * (BOX.height - BOX.top - BOX.bottom);
  const chart = svg("svg", { width, height: BOX.height, role: "img", "aria-label": `${METRICS[metric]} over the commits` });
  drawAxes(chart, series, ticks, x, y, width);
  drawReleases(chart, series, x);
  for (const points of lines) drawLine(chart, series, metric, points, x, y);
  drawBadges(chart, series, metric, x);
  followPointer(chart, series, x);
  const last = series.totals.at(-1);
  const summary = last.total[metric] && last.old[metric] &&
    [` ${figure(last.total[metric])}, from ${amount(metric, last.old[metric])} at commit `, html("code", {}, series.byName.get(last.base).short)];
  return [html("h2", {}, METRICS[metric], html("span", {}, summary)), chart];
}

function rowOf(attributes, number, words, changes, marked = []) {
  return html("tr", attributes, html("td", {}, number), html("td", { class: "words" }, words),
    Object.keys(METRICS).map(metric => html("td",
      { class: `figure ${marked.includes(metric) ? way(changes[metric]) : ""}` }, figure(changes?.[metric]))));
}

function stepRow(series, step, i) {
  const commit = series.byName.get(step.commit);
  const broken = commit.position - series.byName.get(step.base).position - 1;
  const remarks = [step.cause, commit.merge && "It is a merge.",
    broken && (broken === 1 ? "It may be the commit before, which does not build." : `It may be one of the ${broken} commits before, which do not build.`)];
  return rowOf({ id: `${series.anchor}-${i + 1}` }, String(i + 1),
    [html("p", {}, html("code", {}, commit.short), " ", commit.subject),
      ...remarks.map(remark => remark && html("p", { class: "quiet" }, remark))], step.change, step.metrics);
}

function tableOf(series) {
  const range = gap => html("code", {}, `${series.byName.get(gap.base).short}..${series.byName.get(gap.commit).short}`);
  return html("div", { class: "scroll" }, html("table", {},
    html("tr", {}, html("th", {}), html("th", {}, "Commit and cause"), Object.values(METRICS).map(title => html("th", { class: "figure" }, title))),
    series.steps.map((step, i) => stepRow(series, step, i)),
    series.open.map(gap => rowOf({ class: "quiet" }, "", [`${OPEN_KINDS[gap.kind]}: `, range(gap)], gap.change)),
    series.totals.flatMap(total => [
      rowOf({}, "", total.open ? "All but the steps" : "Creep: all the smaller changes together", total.creep),
      rowOf({ class: "total" }, "", ["Total, ", range(total)], total.total)])));
}

function sectionOf(series, width) {
  const broken = series.commits.filter(commit => commit.failed);
  return html("section", {},
    html("h1", {}, `${count(series.steps.length, "step")} in ${count(series.length, "commit")}`),
    html("p", {}, html("code", {}, series.build)),
    html("p", { class: "quiet" }, [...series.compilers, series.setup].join(", ")),
    series.partial && html("p", {}, "Some of the build's work was not measured; stats-pr's comment says which."),
    ...Object.keys(METRICS).map(metric => chartOf(series, metric, width)),
    html("p", { class: "quiet" }, `Commits are evenly spaced. Each dot is one of the ${series.commits.length - broken.length} that were measured, ` +
      "with its 95% interval. The lines between them are not measurements." +
      (broken.length ? " A cross is a commit that does not build." : "")),
    html("h2", {}, "Steps"), tableOf(series),
    broken.length && html("h2", {}, "Commits that do not build"),
    broken.map(commit => html("p", {}, html("code", {}, commit.short), " ", commit.subject)));
}

const main = document.getElementById("series");
const all = JSON.parse(document.getElementById("data").textContent).series.map((series, i) => ({
  ...series,
  anchor: `step-${i + 1}`,
  length: series.commits.at(-1).position,
  byName: new Map(series.commits.map(commit => [commit.commit, commit])),
}));
let drawnWidth;
function draw() {
  if (drawnWidth === main.clientWidth) return;
  drawnWidth = main.clientWidth;
  main.replaceChildren(...all.map(series => sectionOf(series, drawnWidth)));
}
draw();
// The first drawing may bring a scroll bar.
draw();
addEventListener("resize", draw);
