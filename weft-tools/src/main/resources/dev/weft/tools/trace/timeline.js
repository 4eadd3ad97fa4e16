'use strict';
// Times are nanoseconds from the start of the trace. Drawing costs a search for each pixel, however many events there
// are. Text from the program reaches the page only through textContent and fillText.

const GUTTER = 92, AXIS = 24, LANE = 46, BAR_TOP = 13, BAR = 24, MAX_ARROWS = 250, NARROWEST = 200;
const $ = id => document.getElementById(id);
const canvas = $('lanes'), pen = canvas.getContext('2d');
let trace, from = 0, to = 1, followed = -1, width = 0, drawPending = false;

/** Reads what Page.java wrote. A table is an object with one array for each column. */
async function load() {
  const packed = atob($('data').textContent), bytes = new Uint8Array(packed.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
  const buffer = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
  const view = new DataView(buffer), decoder = new TextDecoder();
  let at = 0;
  const number = () => view.getFloat64((at += 8) - 8);
  const list = read => Array.from({length: number()}, read);
  const table = (...names) => {
    const size = number(), columns = names.map(() => new Float64Array(size));
    for (let row = 0; row < size; row++) for (const column of columns) column[row] = number();
    return {size, ...Object.fromEntries(names.map((name, i) => [name, columns[i]]))};
  };
  const spans = () => table('time', 'length', 'goroutine', 'outcome');
  const marks = () => table('time', 'second', 'goroutine', 'other', 'toLane', 'delay');
  return {
    title: number(), length: number(), events: number(), dropped: number(),
    lanes: list(() => ({name: number(), turns: spans(), calls: spans(), wakes: marks(), moves: marks()})),
    goroutines: table('id', 'name'),
    waits: table('goroutine', 'reason', 'site', 'count', 'total', 'longest', 'time'),
    strings: list(() => {
      const size = number();
      return decoder.decode(new Uint8Array(buffer, (at += size) - size, size));
    }),
  };
}

/** Adds what drawing needs: running totals of busy time, the preemptions, and the turns of each goroutine. */
function index(lane) {
  const {turns} = lane, preempted = trace.strings.indexOf('preempted'), ends = [];
  lane.busy = new Float64Array(turns.size + 1);
  for (let i = 0; i < turns.size; i++) {
    lane.busy[i + 1] = lane.busy[i] + turns.length[i];
    if (turns.outcome[i] === preempted) ends.push(turns.time[i] + turns.length[i]);
  }
  lane.preemptions = {size: ends.length, time: Float64Array.from(ends).sort()};
}

/** The first row whose time is at least `time`. */
function firstFrom(table, time) {
  let low = 0, high = table.size;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (table.time[middle] < time) low = middle + 1; else high = middle;
  }
  return low;
}

function duration(nanos, digits = 3) {
  const [scale, unit] = nanos >= 1e9 ? [1e9, 's'] : nanos >= 1e6 ? [1e6, 'ms'] : nanos >= 1e3 ? [1e3, 'µs'] : [1, 'ns'];
  return `${Number((nanos / scale).toPrecision(digits))} ${unit}`;
}

/** A moment, with as many digits as the zoom can tell apart. */
const moment = time => duration(time, Math.min(15, 3 + Math.max(0, Math.ceil(Math.log10(to / (to - from))))));
const count = n => n.toLocaleString('en');
const nameOf = g => trace.strings[trace.goroutines.name[g]];
const label = g => trace.goroutines.id[g] ? `${nameOf(g)} #${trace.goroutines.id[g]}` : nameOf(g);
const perPixel = () => (to - from) / (width - GUTTER);
const xOf = time => GUTTER + (time - from) / perPixel();
const timeAt = x => from + (x - GUTTER) * perPixel();
const topOf = lane => AXIS + lane * LANE;
const colour = g => followed >= 0 && g !== followed ? '#dde1e7' : `hsl(${(g * 137.5 + 210) % 360} 62% 74%)`;

/** Calls `draw(row, next)` for at most one row in each pixel; the rows from `row` up to `next` start in that pixel. */
function eachVisible(table, draw) {
  for (let row = Math.max(0, firstFrom(table, from) - 1); row < table.size && table.time[row] <= to;) {
    let next = Math.max(row + 1, firstFrom(table, timeAt(Math.floor(xOf(table.time[row])) + 1)));
    if (table.length && next - 1 > row && table.length[next - 1] > perPixel()) next--;
    draw(row, next);
    row = next;
  }
}

function fillSpan(spans, row, y, height) {
  const left = Math.max(GUTTER - 1, xOf(spans.time[row]));
  const right = Math.min(width + 1, xOf(spans.time[row] + spans.length[row]));
  if (right < left) return 0;
  pen.fillRect(left, y, Math.max(1, right - left - (right - left > 4 ? 0.5 : 0)), height);
  return right - left;
}

function drawTurns(lane, top) {
  const {turns} = lane, y = top + BAR_TOP;
  eachVisible(turns, (row, next) => {
    if (next - row > 1) { // Too many to tell apart: the height shows how busy the P was.
      const height = Math.max(2, BAR * Math.min(1, (lane.busy[next] - lane.busy[row]) / perPixel()));
      pen.fillStyle = followed < 0 ? '#8ea6c8' : '#dde1e7';
      pen.fillRect(Math.floor(xOf(turns.time[row])), y + BAR - height, 1, height);
      return;
    }
    pen.fillStyle = colour(turns.goroutine[row]);
    const room = fillSpan(turns, row, y, BAR) - 8, text = label(turns.goroutine[row]).slice(0, 200);
    if (room > 24) {
      const fits = Math.floor(text.length * room / pen.measureText(text).width);
      pen.fillStyle = '#1d2430';
      pen.fillText(fits >= text.length ? text : text.slice(0, Math.max(1, fits - 2)) + '…',
          Math.max(GUTTER, xOf(turns.time[row])) + 4, y + 16, room);
    }
  });
  if (followed >= 0) {
    pen.fillStyle = colour(followed);
    eachVisible(lane.followed, row => lane.followed.length[row] < perPixel() && fillSpan(lane.followed, row, y, BAR));
  }
  pen.fillStyle = '#d97706';
  eachVisible(lane.calls, row => fillSpan(lane.calls, row, y + BAR + 1, 4));
}

function drawPin(time, top, fill) {
  const x = xOf(time);
  pen.fillStyle = fill;
  pen.beginPath();
  pen.moveTo(x - 4, top + 4);
  pen.lineTo(x + 4, top + 4);
  pen.lineTo(x, top + BAR_TOP - 1);
  pen.fill();
}

/** Draws who woke whom, if there are few enough to read, and says whether there were. */
function drawArrows() {
  const shown = trace.lanes.map(lane => {
    const wakes = followed < 0 ? lane.wakes : lane.followedWakes;
    return {wakes, first: firstFrom(wakes, from), end: firstFrom(wakes, to)};
  });
  if (shown.reduce((sum, {first, end}) => sum + end - first, 0) > MAX_ARROWS) return false;
  pen.strokeStyle = pen.fillStyle = '#1d2430b0';
  shown.forEach(({wakes, first, end}, lane) => {
    for (let row = first; row < end; row++) {
      if (wakes.toLane[row] < 0 || wakes.other[row] < 0) continue;
      const x1 = xOf(wakes.time[row]), x2 = Math.min(1e6, xOf(wakes.time[row] + wakes.delay[row]));
      const down = wakes.toLane[row] > lane, up = wakes.toLane[row] < lane;
      const y1 = topOf(lane) + BAR_TOP + (down ? BAR : 0), y2 = topOf(wakes.toLane[row]) + BAR_TOP + (up ? BAR : 0);
      const bendX = (x1 + x2) / 2, bendY = down || up ? (y1 + y2) / 2 : y1 - 16;
      const angle = Math.atan2(y2 - bendY, x2 - bendX);
      pen.beginPath();
      pen.moveTo(x1, y1);
      pen.quadraticCurveTo(bendX, bendY, x2, y2);
      pen.stroke();
      pen.beginPath();
      pen.moveTo(x2, y2);
      for (const side of [-0.45, 0.45]) pen.lineTo(x2 - 6 * Math.cos(angle + side), y2 - 6 * Math.sin(angle + side));
      pen.fill();
    }
  });
  return true;
}

function drawAxis(height) {
  const least = 130 * perPixel(), power = 10 ** Math.floor(Math.log10(least));
  const step = Math.max(1, power * [1, 2, 5, 10].find(factor => factor * power >= least));
  for (let time = Math.ceil(from / step) * step; time <= to; time += step) {
    pen.fillStyle = '#e6e9ee';
    pen.fillRect(xOf(time), 4, 1, height);
    pen.fillStyle = '#5b6573';
    pen.fillText(moment(time), xOf(time) + 4, 16);
  }
}

function draw() {
  drawPending = false;
  const height = topOf(Math.max(1, trace.lanes.length)) + 4;
  const scale = Math.min(devicePixelRatio, 30000 / height);
  width = Math.max(GUTTER + 50, canvas.clientWidth);
  canvas.style.height = `${height}px`;
  canvas.width = width * scale;
  canvas.height = height * scale;
  pen.scale(scale, scale);
  pen.font = '12px system-ui, sans-serif';
  drawAxis(height);
  trace.lanes.forEach((lane, i) => {
    drawTurns(lane, topOf(i));
    eachVisible(lane.moves, row => drawPin(lane.moves.time[row], topOf(i), lane.moves.second[row] ? '#7b3fc4' : '#0a7d4f'));
    eachVisible(lane.preemptions, row => drawPin(lane.preemptions.time[row], topOf(i), '#c62828'));
  });
  const arrows = drawArrows();
  pen.fillStyle = '#f4f6f9';
  pen.fillRect(0, 0, GUTTER, height);
  pen.fillStyle = '#1d2430';
  trace.lanes.forEach((lane, i) => pen.fillText(trace.strings[lane.name], 8, topOf(i) + BAR_TOP + 16, GUTTER - 12));
  $('range').textContent = `${duration(to - from)} from ${moment(from)}${arrows ? '' : '; zoom in for arrows'}`;
}

function show(start, length) {
  length = Math.min(trace.length, Math.max(NARROWEST, length));
  from = Math.max(0, Math.min(start, trace.length - length));
  to = from + length;
  if (!drawPending) requestAnimationFrame(draw);
  drawPending = true;
}

function zoom(factor, around = (from + to) / 2) {
  factor = Math.max(factor, NARROWEST / (to - from));
  show(around - (around - from) * factor, (to - from) * factor);
}

function filter(table, keeps) {
  const rows = [];
  for (let row = 0; row < table.size; row++) if (keeps(row)) rows.push(row);
  return Object.fromEntries(Object.entries(table).map(([name, column]) =>
      [name, name === 'size' ? rows.length : Float64Array.from(rows, row => column[row])]));
}

function follow(g) {
  followed = g;
  for (const lane of trace.lanes) {
    lane.followed = filter(lane.turns, row => lane.turns.goroutine[row] === g);
    lane.followedWakes = filter(lane.wakes, row => lane.wakes.goroutine[row] === g || lane.wakes.other[row] === g);
  }
  show(from, to - from);
}

/** The last row that is within reach of the time, or -1. */
function rowAt(table, time, reach) {
  const covers = row => row >= 0 && table.time[row] + (table.length ? table.length[row] : 0) >= time - reach;
  const before = firstFrom(table, time) - 1, after = firstFrom(table, time + reach) - 1;
  return covers(before) ? before : covers(after) ? after : -1;
}

/** Who made the goroutine runnable before this turn. Looks only so far back. */
function cause(g, start) {
  for (const {wakes} of trace.lanes) {
    for (let row = firstFrom(wakes, start + 1) - 1, left = 50000; row >= 0 && left > 0; row--, left--) {
      if (wakes.goroutine[row] === g && wakes.time[row] + wakes.delay[row] === start) {
        const by = wakes.other[row] < 0 ? 'a timer, a socket or another thread' : label(wakes.other[row]);
        return ` It was ${wakes.second[row] ? 'woken' : 'started'} by ${by}, ${duration(wakes.delay[row])} before.`;
      }
    }
  }
  return '';
}

/** What is under the pointer: a sentence, and perhaps a goroutine. */
function pointedAt({offsetX: x, offsetY: y}) {
  const i = Math.floor((y - AXIS) / LANE), lane = trace.lanes[i], time = timeAt(x);
  if (!lane || x < GUTTER) return null;
  const {moves, turns, calls} = lane, move = y - topOf(i) < BAR_TOP ? rowAt(moves, time, 4 * perPixel()) : -1;
  if (move >= 0) {
    return moves.second[move]
        ? {text: `The monitor took this P from ${label(moves.goroutine[move])}.`, g: moves.goroutine[move]}
        : {text: `This P stole work from ${moves.other[move] < 0 ? 'a thread without one' : 'P' + moves.other[move]}.`, g: -1};
  }
  const row = rowAt(turns, time, 2 * perPixel());
  if (row < 0) return null;
  const g = turns.goroutine[row], call = rowAt(calls, time, 0);
  return {g, text: `${label(g)} ran for ${duration(turns.length[row])} from ${moment(turns.time[row])}, then: `
      + `${trace.strings[turns.outcome[row]]}.${call < 0 ? '' : ` Blocking call of ${duration(calls.length[call])}.`}`
      + cause(g, turns.time[row])};
}

function listen() {
  let drag = null;
  canvas.addEventListener('wheel', event => {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) show(from + event.deltaX * perPixel(), to - from);
    else zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.1 : 0.003)), timeAt(Math.max(GUTTER, event.offsetX)));
  }, {passive: false});
  canvas.onpointerdown = event => {
    drag = {x: event.clientX, from, moved: false};
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    if (drag) {
      drag.moved ||= Math.abs(event.clientX - drag.x) > 3;
      show(drag.from - (event.clientX - drag.x) * perPixel(), to - from);
    } else {
      $('detail').textContent = pointedAt(event)?.text ?? $('detail').textContent;
    }
  };
  canvas.onpointerup = event => {
    if (drag && !drag.moved) follow(pointedAt(event)?.g ?? -1);
    drag = null;
  };
  canvas.onpointercancel = () => { drag = null; };
  const pan = share => show(from + share * (to - from), to - from);
  const keys = {
    '+': () => zoom(0.5), '=': () => zoom(0.5), '-': () => zoom(2), Escape: () => follow(-1),
    ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2),
  };
  canvas.onkeydown = event => { keys[event.key]?.(); };
  $('in').onclick = keys['+'];
  $('out').onclick = keys['-'];
  $('all').onclick = () => { follow(-1); show(0, trace.length); };
  addEventListener('resize', () => pan(0));
}

function fillWaits() {
  const {waits, strings} = trace;
  for (let row = 0; row < waits.size; row++) {
    const line = $('waits').insertRow(), g = waits.goroutine[row], longest = waits.longest[row];
    for (const text of [nameOf(g), strings[waits.reason[row]], strings[waits.site[row]] || '(not sampled)',
        count(waits.count[row]), duration(waits.total[row]), duration(longest)]) {
      line.insertCell().textContent = text;
    }
    line.tabIndex = 0;
    line.onclick = () => {
      follow(g);
      show(waits.time[row] - longest / 4, 1.5 * longest);
      $('detail').textContent = `${label(g)} waited for ${duration(longest)} from ${moment(waits.time[row])}.`;
      canvas.scrollIntoView({block: 'nearest'});
    };
    line.onkeydown = event => { if (event.key === 'Enter') line.click(); };
  }
}

load().then(loaded => {
  trace = loaded;
  trace.lanes.forEach(index);
  to = trace.length;
  document.title = $('title').textContent = `${trace.strings[trace.title]} on Weft`;
  $('summary').textContent = `${duration(trace.length)}, ${count(trace.goroutines.id.filter(id => id).length)} goroutines, `
      + `${count(trace.events)} events`;
  $('dropped').hidden = !trace.dropped;
  $('dropped').textContent = `${count(trace.dropped)} more events were dropped, because they came too fast or were too `
      + 'many. A gap in a lane may not be idle time, and waits may look longer than they were.';
  fillWaits();
  listen();
  draw();
}).catch(error => { $('title').textContent = `This trace cannot be shown: ${error}`; });
