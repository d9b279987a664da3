'use strict';

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const isSingle = data.sides === 1;
const OLD = 0;
const NEW = data.sides - 1;
const ROW = 18;
const TABLE_ROWS = 20;

// The tree, as arrays by frame. A frame's descendants follow it, up to its `end`.

function readTree() {
  const stride = 2 + data.sides;
  const count = data.frames.length / stride;
  const bySide = (Kind) => Array.from({length: data.sides}, () => new Kind(count));
  const [name, depth, parent, end] = [0, 0, 0, 0].map(() => new Uint32Array(count));
  const [self, total, isOn] = [bySide(Float64Array), bySide(Float64Array), bySide(Uint8Array)];
  const open = [];
  for (let i = 0; i < count; i++) {
    name[i] = data.frames[i * stride];
    depth[i] = data.frames[i * stride + 1];
    parent[i] = i ? open[depth[i] - 1] : 0;
    open[depth[i]] = i;
  }
  for (let i = count - 1; i >= 0; i--) {
    end[i] ||= i + 1;
    end[parent[i]] ||= end[i];
    for (let side = OLD; side <= NEW; side++) {
      total[side][i] += self[side][i] = data.frames[i * stride + 2 + side];
      isOn[side][parent[i]] |= isOn[side][i] |= self[side][i] !== 0;
      if (i) total[side][parent[i]] += total[side][i];
    }
  }
  data.frames = null;
  return {count, name, depth, parent, end, self, total, isOn};
}

const tree = readTree();
const view = {cost: 'total', width: 'both', focus: 0, matches: null, widths: null, scale: 0, rows: []};

const nameOf = (frame) => data.names[tree.name[frame]];
const markOf = (frame) => !tree.isOn[OLD][frame] ? 'new' : !tree.isOn[NEW][frame] ? 'gone' : '';
const labelOf = (frame) => nameOf(frame) + (markOf(frame) ? ` [${markOf(frame)}]` : '');

function callersOf(frame) {
  const callers = [];
  while (frame) callers.push(frame = tree.parent[frame]);
  return callers;
}

// Sums of decimals in another order differ in their last bits.
const difference = (old, now) => Math.abs(now - old) <= Math.abs(old) * 1e-13 ? 0 : now - old;
const changeOf = (frame, cost) => difference(tree[cost][OLD][frame], tree[cost][NEW][frame]);

// Why a change is not shown as one, or ''.
function doubtOf(frame, cost) {
  const change = changeOf(frame, cost);
  const variance = Math.abs(tree[cost][OLD][frame]) * data.varianceRates[OLD] +
                   Math.abs(tree[cost][NEW][frame]) * data.varianceRates[NEW];
  if (change && change * change <= data.noiseLimit ** 2 * variance) return 'within sampling error';
  return change < 0 && data.doubtsFalls ? 'perhaps missing work' : '';
}

const verdictOfSign = (change) => (change > 0) === (data.better === 'higher') ? 'better' : 'worse';

function verdictOf(frame, cost) {
  const change = changeOf(frame, cost);
  return change && !doubtOf(frame, cost) ? verdictOfSign(change) : '';
}

// Figures

function scaled(value, step, units) {
  let index = 0;
  for (; index + 1 < units.length && Math.abs(value) >= 999.5; index++) value /= step;
  const size = Math.abs(value);
  return `${value.toFixed(!index || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2)} ${units[index]}`;
}

function figure(value) {
  if (data.unit === 's') return value ? scaled(value * 1e9, 1000, ['ns', 'µs', 'ms', 's']) : '0 s';
  if (data.unit === 'B') return scaled(value, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
  return value.toLocaleString('en', {maximumFractionDigits: Math.abs(value) < 1000 ? 2 : 0});
}

const signed = (change) => !change ? 'none' : (change > 0 ? '+' : '') + figure(change);

function percent(part, whole) {
  const size = Math.abs(100 * part / whole);
  if (!(whole > 0)) return '';
  return size && size < 0.01 ? '<0.01%' : `${size.toFixed(size && size < 0.1 ? 2 : 1)}%`;
}

function comparedFigures(old, now) {
  const change = difference(old, now);
  const share = change && old > 0 ? (change > 0 ? '+' : '-') + percent(change, old) : '';
  return [figure(old), figure(now), signed(change), share];
}

// Names reach the page only through here and the canvas, so they stay text.
function add(parent, tag, text = '', className = '') {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

const sumOf = (frames, cost, side) => frames.reduce((sum, frame) => sum + tree[cost][side][frame], 0);
const changeOfAll = (frames, cost) => difference(sumOf(frames, cost, OLD), sumOf(frames, cost, NEW));

function addComparedCells(row, frames, cost) {
  const verdict = frames.length > 1 ? verdictOfSign(changeOfAll(frames, cost)) : verdictOf(frames[0], cost);
  comparedFigures(sumOf(frames, cost, OLD), sumOf(frames, cost, NEW))
      .forEach((text, column) => add(row, 'td', text, column > 1 ? verdict : ''));
}

// The graph

function measureWidths() {
  const widths = view.widths = new Float64Array(tree.count);
  for (let i = tree.count - 1; i >= 0; i--) {
    const takesOld = view.width === 'old' || (view.width === 'both' && !tree.isOn[NEW][i]);
    widths[i] += Math.max(0, tree.self[takesOld ? OLD : NEW][i]);
    if (i) widths[tree.parent[i]] += widths[i];
  }
  while (view.focus && !widths[view.focus]) view.focus = tree.parent[view.focus];
}

function measureScale() {
  view.scale = isSingle ? 0 : data.leastScale * tree.total[OLD][0];
  for (let i = 0; i < tree.count; i++) {
    const value = isSingle ? tree.self[NEW][i] : changeOf(i, view.cost);
    view.scale = Math.max(view.scale, Math.abs(value));
  }
}

// Only what shows is visited. Of the frames that are too thin to see, each pixel shows one.
function layOut() {
  const whole = byId('view').clientWidth;
  const rate = whole / view.widths[view.focus] || 0;
  const rows = view.rows = callersOf(view.focus).reverse().map(
      (frame) => [{frame, left: 0, width: whole, isAbove: true}]);
  const next = [];
  next[rows.length] = 0;
  for (let frame = view.focus; frame < tree.end[view.focus];) {
    const depth = tree.depth[frame];
    const width = view.widths[frame] * rate || 0;
    const left = next[depth + 1] = next[depth];
    next[depth] += width;
    if (width >= 1 || Math.floor(left + width) > Math.floor(left))
      (rows[depth] ??= []).push({frame, left, width: Math.max(width, 1)});
    frame = width >= 0.25 ? frame + 1 : tree.end[frame];
  }
  byId('extent').style.height = `${rows.length * ROW}px`;
}

function tintOf(frame) {
  if (view.matches?.[tree.name[frame]]) return ['match', 1];
  if (!isSingle)
    return [verdictOf(frame, view.cost), Math.sqrt(Math.abs(changeOf(frame, view.cost)) / view.scale)];
  const self = Math.max(0, tree.self[NEW][frame]);
  return ['warm', view.cost === 'self' ? Math.sqrt(self / view.scale)
                                       : 0.25 + 0.75 * Math.min(1, self / tree.total[NEW][frame] || 0)];
}

function drawBox(context, palette, box, top) {
  const width = box.width > 2 ? box.width - 1 : box.width;
  const [tint, strength] = tintOf(box.frame);
  const presence = box.isAbove || (view.matches && tint !== 'match') ? 0.55 : 1;
  for (const [colour, alpha] of [['plain', 1], [tint, strength]]) {
    context.globalAlpha = colour ? presence * alpha : 0;
    context.fillStyle = palette[colour];
    context.fillRect(box.left, top, width, ROW - 1);
  }
  context.globalAlpha = presence < 1 ? 0.8 : 1;
  context.fillStyle = context.strokeStyle = palette.ink;
  if (width > 4 && markOf(box.frame)) {
    context.setLineDash(markOf(box.frame) === 'gone' ? [3, 2] : []);
    context.strokeRect(box.left + 0.5, top + 0.5, width - 1, ROW - 2);
  }
  const room = Math.floor((width - 6) / palette.characterWidth);
  if (room < 3) return;
  let label = labelOf(box.frame);
  // A path's directories say least.
  if (data.byFile && label.length > room) label = label.replace(/^[^<]*\/(?=[^ ])/, '');
  context.fillText(label.length > room ? `${label.slice(0, room - 1)}…` : label, box.left + 3, top + 13,
                   width - 5);
}

// The canvas is only as tall as what shows, since a stack may be deeper than any canvas.
function draw() {
  const canvas = byId('graph');
  const {clientWidth, clientHeight, scrollTop} = byId('view');
  Object.assign(canvas, {width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio});
  Object.assign(canvas.style, {width: `${clientWidth}px`, height: `${clientHeight}px`});
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '12px ui-monospace, monospace';
  const style = getComputedStyle(canvas);
  const palette = {characterWidth: context.measureText('m').width};
  for (const name of ['ink', 'plain', 'worse', 'better', 'warm', 'match'])
    palette[name] = style.getPropertyValue(`--${name}`);
  for (let depth = Math.floor(scrollTop / ROW); depth * ROW < scrollTop + clientHeight; depth++)
    for (const box of view.rows[depth] ?? []) drawBox(context, palette, box, depth * ROW - scrollTop);
}

function frameAt(event) {
  const row = view.rows[Math.floor((event.offsetY + byId('view').scrollTop) / ROW)];
  return row?.find((box) => event.offsetX >= box.left && event.offsetX < box.left + box.width)?.frame;
}

function describe(tooltip, frame) {
  add(tooltip, 'b', labelOf(frame).slice(0, 2000));
  const table = add(tooltip, 'table');
  const heading = add(table, 'tr');
  for (const text of isSingle ? ['', 'cost', 'of all'] : ['', 'old', 'new', 'change', ''])
    add(heading, 'th', text);
  for (const cost of ['total', 'self']) {
    const row = add(table, 'tr');
    const value = tree[cost][NEW][frame];
    add(row, 'th', cost);
    if (isSingle) [figure(value), percent(value, tree.total[NEW][0])].forEach((text) => add(row, 'td', text));
    else addComparedCells(row, [frame], cost);
  }
  if (doubtOf(frame, view.cost)) add(tooltip, 'p', doubtOf(frame, view.cost));
}

function showTooltip(event) {
  const tooltip = byId('tooltip');
  const frame = frameAt(event);
  tooltip.hidden = frame === undefined;
  tooltip.replaceChildren();
  if (tooltip.hidden) return;
  describe(tooltip, frame);
  tooltip.style.left = '0';
  const {clientWidth, clientHeight} = document.documentElement;
  const below = event.clientY + 16;
  const fitsBelow = below + tooltip.offsetHeight < clientHeight;
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, clientWidth - tooltip.offsetWidth - 8))}px`;
  tooltip.style.top = `${fitsBelow ? below : Math.max(0, event.clientY - tooltip.offsetHeight - 8)}px`;
}

// The table

// By total cost, a caller that only hands on one callee's figure would crowd out the rest.
function handsOn(frame, valueOf) {
  for (let child = frame + 1; child < tree.end[frame]; child = tree.end[child])
    if (Math.abs(valueOf(child) / valueOf(frame) - 1) < 0.05) return true;
  return false;
}

function largestFrames() {
  const valueOf = isSingle ? (frame) => tree[view.cost][NEW][frame] : (frame) => changeOf(frame, view.cost);
  const best = [];
  for (let frame = view.focus || 1; frame < tree.end[view.focus]; frame++) {
    const size = Math.abs(valueOf(frame));
    if (size <= (best[TABLE_ROWS - 1]?.size ?? 0) || doubtOf(frame, view.cost)) continue;
    if (view.matches ? !view.matches[tree.name[frame]] : view.cost === 'total' && handsOn(frame, valueOf))
      continue;
    best.push({frame, size});
    best.sort((a, b) => b.size - a.size).splice(TABLE_ROWS);
  }
  return best.map((entry) => [entry.frame]);
}

// A header's cost is spread over the files that read it, so frames of one name are one row.
function largestNames() {
  const byName = new Map();
  for (let frame = view.focus || 1; frame < tree.end[view.focus]; frame++) {
    if (view.matches && !view.matches[tree.name[frame]]) continue;
    const frames = byName.get(tree.name[frame]) ?? [];
    byName.set(tree.name[frame], frames);
    if (view.cost === 'self' || !(frame < tree.end[frames.at(-1)])) frames.push(frame);
  }
  const valueOf = (frames) => isSingle ? sumOf(frames, view.cost, NEW) : changeOfAll(frames, view.cost);
  return [...byName.values()].map((frames) => ({frames, value: valueOf(frames)}))
      .filter(({value}) => value > 0 || (value && !data.doubtsFalls))
      .sort((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, TABLE_ROWS).map(({frames}) => frames);
}

function placeOf(frames) {
  if (frames.length === 1) return callersOf(frames[0]).slice(0, -1).slice(0, 30).map(nameOf);
  const parents = new Set(frames.map((frame) => nameOf(tree.parent[frame])));
  return [`${frames.length} places${parents.size === 1 ? `, all in ${[...parents][0]}` : ''}`];
}

function showAll(name) {
  byId('search').value = name;
  search();
}

function fillTable() {
  const entries = data.byFile ? largestNames() : largestFrames();
  const subject = isSingle ? `${view.cost} costs` : `changes in ${view.cost} cost`;
  byId('ranking').textContent = (entries.length ? `Largest ${subject}` : `No ${isSingle ? '' : 'clear '}${subject}`) +
      (view.matches ? ' among the matches' : '') + (view.focus ? ', from the zoomed frame down' : '');
  byId('rows').replaceChildren();
  for (const frames of entries) {
    const [frame] = frames;
    const row = add(byId('rows'), 'tr');
    const name = add(row, 'td');
    name.title = frames.every((other) => markOf(other) === markOf(frame)) ? labelOf(frame) : nameOf(frame);
    add(name, 'button', name.title).onclick = () => frames.length > 1 ? showAll(nameOf(frame)) : zoom(frame);
    const callers = placeOf(frames);
    add(row, 'td', callers.join(' ← ')).title = callers.join('\n');
    const costs = {total: sumOf(frames, 'total', NEW), self: sumOf(frames, 'self', NEW)};
    if (!isSingle) addComparedCells(row, frames, view.cost);
    else for (const text of [figure(costs.total), figure(costs.self), percent(costs[view.cost], tree.total[NEW][0])])
      add(row, 'td', text);
  }
}

// Controls

function fillLegend() {
  byId('least').textContent = `${verdictOfSign(-1)} ${signed(-view.scale)}`;
  byId('most').textContent = `${signed(view.scale)} ${verdictOfSign(1)}`;
  byId('ramp').style.setProperty('--fall', `var(--${verdictOfSign(-1)})`);
  byId('ramp').style.setProperty('--rise', `var(--${verdictOfSign(1)})`);
  byId('plain').textContent = ['no change', ...data.varianceRates.some(Boolean) ? ['within sampling error'] : [],
                               ...data.doubtsFalls ? ['perhaps missing work'] : []].join(', or ');
  byId('warm').textContent = view.cost === 'self' ? `self cost, up to ${figure(view.scale)}`
                                                  : 'the share of a frame that is its own cost';
  byId('zoomed').textContent = view.focus ? `Zoomed to ${nameOf(view.focus).slice(0, 80)}` : 'Click a frame to zoom';
  byId('reset').disabled = !view.focus;
}

function render() {
  layOut();
  byId('graph').style.height = '0';
  draw();
  fillLegend();
  fillTable();
}

function setWidth(width) {
  view.width = width;
  document.querySelector(`[name=width][value=${width}]`).checked = true;
  measureWidths();
}

function zoom(frame) {
  if (!view.widths[frame]) setWidth('both');
  while (frame && !view.widths[frame]) frame = tree.parent[frame];
  view.focus = frame;
  byId('tooltip').hidden = true;
  render();
  const top = tree.depth[frame] * ROW;
  if (!frame || Math.abs(top - byId('view').scrollTop) > byId('view').clientHeight / 2)
    byId('view').scrollTop = top - 2 * ROW;
}

// A match below another is in that one's total already.
function describeMatches() {
  let [count, covered, old, now] = [0, 0, 0, 0];
  for (let frame = 1; frame < tree.count; frame++) {
    if (!view.matches[tree.name[frame]]) continue;
    count++;
    if (view.cost === 'total' && frame < covered) continue;
    covered = tree.end[frame];
    old += tree[view.cost][OLD][frame];
    now += tree[view.cost][NEW][frame];
  }
  const figures = isSingle ? `${figure(now)} (${percent(now, tree.total[NEW][0])})`
                           : `${figure(old)} → ${figure(now)} (${signed(difference(old, now))})`;
  return count ? `${count} frame${count > 1 ? 's' : ''}, ${view.cost} ${figures}` : 'no match';
}

function search() {
  const wanted = byId('search').value.trim().toLowerCase();
  view.matches = wanted ? data.names.map((name) => name.toLowerCase().includes(wanted)) : null;
  byId('matches').textContent = wanted ? describeMatches() : '';
  render();
}

// A browser may have restored the controls from an earlier visit.
function applyControls() {
  const chosen = (name) => document.querySelector(`[name=${name}]:checked`).value;
  view.cost = chosen('cost');
  setWidth(chosen('width'));
  measureScale();
  search();
}

function handleKey(event) {
  if (event.key === '/' && event.target !== byId('search')) {
    event.preventDefault();
    byId('search').focus();
  } else if (event.key === 'Escape' && event.target !== byId('search')) {
    zoom(0);
  }
}

document.body.classList.toggle('single', isSingle);
document.title = byId('title').textContent = data.title;
byId('subtitle').textContent = data.subtitle;
for (const note of data.notes) add(byId('notes'), 'li', note);
for (const input of document.querySelectorAll('[type=radio]')) input.onchange = applyControls;
byId('search').oninput = search;
byId('reset').onclick = () => zoom(0);
byId('view').onscroll = draw;
byId('graph').onmousemove = showTooltip;
byId('graph').onmouseleave = () => { byId('tooltip').hidden = true; };
byId('graph').onclick = (event) => zoom(frameAt(event) ?? view.focus);
document.onkeydown = handleKey;
window.onresize = render;
matchMedia('(prefers-color-scheme: dark)').onchange = draw;
applyControls();
