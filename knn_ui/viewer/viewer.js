// Draws the maps that Python computed. Positions run from 0 to 1 along each axis, with y upwards.

const viewers = new WeakMap();
const pictures = new Map();

export default function ({ parentElement, data, setStateValue }) {
  if (!viewers.has(parentElement)) viewers.set(parentElement, new Viewer(parentElement));
  const viewer = viewers.get(parentElement);
  viewer.report = (events) => setStateValue("events", events);
  viewer.update(data);
  return () => viewer.resizes.disconnect();
}

function load({ id, url }) {
  if (!pictures.has(id)) pictures.set(id, fetchPicture(url).catch((error) => { pictures.delete(id); throw error; }));
  if (pictures.size > 12) pictures.delete(pictures.keys().next().value);
  return pictures.get(id);
}

async function fetchPicture(url) {
  const stream = (await fetch(url)).body.pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  return { ...header, runs: new Uint16Array(buffer, 4 + length) };
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Sizes a canvas for the screen and clears it.
function prepare(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const ratio = Math.max(devicePixelRatio, 1), pen = canvas.getContext("2d");
  const size = [Math.round(width * ratio) || 1, Math.round(height * ratio) || 1];
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

const PLUS = [[-.4, -1.2], [.4, -1.2], [.4, -.4], [1.2, -.4], [1.2, .4], [.4, .4], [.4, 1.2], [-.4, 1.2], [-.4, .4], [-1.2, .4], [-1.2, -.4], [-.4, -.4]];
const OUTLINES = {
  square: [[-.9, -.9], [.9, -.9], [.9, .9], [-.9, .9]],
  diamond: [[0, -1.3], [1.15, 0], [0, 1.3], [-1.15, 0]],
  "triangle-up": [[0, -1.3], [1.2, .9], [-1.2, .9]],
  "triangle-down": [[0, 1.3], [1.2, -.9], [-1.2, -.9]],
  cross: PLUS,
  x: PLUS.map(([x, y]) => [(x - y) * .71, (x + y) * .71]),
};

function marker(pen, [x, y], radius, shape, fill, stroke, width = 1) {
  pen.beginPath();
  if (OUTLINES[shape]) for (const [dx, dy] of OUTLINES[shape]) pen.lineTo(x + dx * radius, y + dy * radius);
  else pen.arc(x, y, radius, 0, 7);
  pen.closePath();
  if (fill) Object.assign(pen, { fillStyle: fill }).fill();
  if (stroke) Object.assign(pen, { strokeStyle: stroke, lineWidth: width }).stroke();
}

function line(pen, points, colour, width) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
}

function write(pen, text, x, y, align, colour, widest = Infinity) {
  while (text.length > 2 && pen.measureText(text).width > widest) text = text.slice(0, -2) + "…";
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" }).fillText(text, x, y);
}

// Labelled positions along the visible part of an axis.
function ticks({ low, high, bands }, from, span, room) {
  const at = (value) => (value - low) / (high - low), rough = (high - low) * span / room;
  if (bands.length) return bands.map((name, i) => [at(i), name]).filter((_, i) => i % Math.ceil(rough / 2) === 0);
  const power = 10 ** Math.floor(Math.log10(rough)), step = power * [1, 2, 5, 10].find((n) => n * power >= rough);
  const first = Math.ceil((low + from * (high - low)) / step);
  return Array.from({ length: room + 1 }, (_, i) => (first + i) * step).map((v) => [at(v), String(+v.toPrecision(12))]);
}

class Viewer {
  constructor(parent) {
    Object.assign(this, { maps: [], events: [], zoom: { x: 0, y: 0, span: 1 }, root: add(parent, "div", { className: "viewer" }) });
    const layout = add(this.root, "div", { className: "layout" });
    this.row = add(layout, "div", { className: "maps" });
    const side = add(layout, "div", { className: "side" });
    this.control = add(side, "label", { className: "slider" });
    this.output = add(this.control, "output", { ariaLive: "off" });
    this.slider = add(this.control, "input", { type: "range", min: 0, ariaLabel: "Neighbours, k" });
    this.curve = add(side, "canvas", { className: "curve", role: "img" });
    this.words = add(side, "div");
    this.hint = add(side, "p", { className: "hint" });
    this.legend = add(side, "div", { className: "legend" });
    const tools = add(side, "div", { className: "tools" });
    add(tools, "button", { textContent: "+", ariaLabel: "Zoom in", onclick: () => this.zoomBy(1 / 1.6) });
    add(tools, "button", { textContent: "−", ariaLabel: "Zoom out", onclick: () => this.zoomBy(1.6) });
    add(tools, "button", { textContent: "Save PNG", onclick: () => this.save() });
    this.slider.oninput = () => { this.dragging = true; this.k = this.ks[this.slider.value]; this.draw(); };
    this.slider.onchange = () => { this.dragging = false; this.send({ k: this.k }); };
    this.slider.onpointerup = () => { this.dragging = false; };
    this.resizes = new ResizeObserver(() => this.draw(true));
  }

  async update(data) {
    this.latest = data;
    // The server drops a picture as soon as a newer one replaces it.
    const loaded = await Promise.all(data.panels.map(load)).catch(() => null);
    if (data !== this.latest) return;
    if (!loaded) return void (this.hint.textContent = "Waiting for the map. If it does not come, change any setting.");
    // An answer to an earlier release must not pull the thumb back from a later one.
    if (data.k === this.sentK || performance.now() - this.sentAt > 1500) this.sentK = undefined;
    if (!this.dragging && this.sentK === undefined) this.k = data.k;
    const axes = JSON.stringify(loaded[0].axes);
    if (axes !== this.axes) this.zoom = { x: 0, y: 0, span: 1 };
    Object.assign(this, { data, axes, ks: loaded[0].ks });
    if (this.maps.length !== loaded.length) {
      this.row.replaceChildren();
      this.words.replaceChildren();
      this.maps = loaded.map(() => new MapCanvas(this, loaded.length === 1 ? this.words : null));
    }
    this.maps.forEach((map, i) => Object.assign(map, { picture: loaded[i], panel: data.panels[i] }));
    this.root.classList.toggle("two", loaded.length > 1);
    this.control.hidden = !this.ks.length;
    this.curve.hidden = !data.curves.length;
    this.hint.textContent = data.hint;
    this.slider.max = this.ks.length - 1;
    this.slider.value = this.ks.indexOf(this.k);
    this.resizes.observe(this.row);
    this.draw(true);
    this.drawLegend();
  }

  send(event) {
    if ("k" in event) Object.assign(this, { sentK: event.k, sentAt: performance.now() });
    this.events = [...this.events.slice(-19), { ...event, at: Math.max(Date.now(), (this.events.at(-1)?.at ?? 0) + 1) }];
    this.report(this.events);
  }

  moveTo(x, y, span) {
    const inside = (value) => Math.min(Math.max(value, 0), 1 - span);
    this.zoom = { x: inside(x), y: inside(y), span };
    this.draw(true);
  }

  zoomBy(factor, around) {
    const { x, y, span } = this.zoom, next = Math.min(Math.max(span * factor, 1 / 12), 1);
    const [u, v] = around ?? [x + span / 2, y + span / 2];
    this.moveTo(u - (u - x) * next / span, v - (v - y) * next / span, next);
  }

  draw(moved) {
    if (!this.data || !this.root.isConnected) return;
    if (moved) {
      const style = getComputedStyle(this.root), size = 12.5 * this.data.scale;
      const paper = style.getPropertyValue("--st-background-color").trim();
      this.theme = { ink: style.color, paper, size, font: `${size}px ${style.fontFamily}` };
    }
    this.output.textContent = this.slider.ariaValueText = `k = ${this.k}`;
    for (const map of this.maps) map.draw(moved);
    if (this.data.curves.length) this.drawCurve();
    this.root.dataset.painted = this.k;
  }

  drawCurve() {
    const { ink, font, size } = this.theme, { curves } = this.data, pen = prepare(this.curve);
    const [left, right, top, bottom] = [size * 2.6, this.curve.clientWidth - 10, size * 3.1, this.curve.clientHeight - size * 1.4];
    const least = Math.min(.9, Math.floor(10 * Math.min(...curves.flatMap((curve) => curve.scores))) / 10);
    const at = (k, score) => [left + (right - left) * this.ks.indexOf(k) / (this.ks.length - 1 || 1), bottom - (bottom - top) * (score - least) / (1 - least)];
    pen.font = font;
    line(pen, [[left, top], [left, bottom], [right, bottom]], "#8886", 1);
    write(pen, "1.0", left - 5, top, "right", ink);
    write(pen, least.toFixed(1), left - 5, bottom, "right", ink);
    write(pen, "k = 1", left, bottom + size * .9, "left", ink);
    write(pen, String(this.ks.at(-1)), right, bottom + size * .9, "right", ink);
    line(pen, [at(this.k, 1), at(this.k, least)], ink, 1);
    const captions = curves.map(({ name, colour, scores }, i) => {
      const score = scores[this.k - 1], y = size * (.6 + 1.2 * i), caption = `${name}: ${score?.toFixed(4) ?? "–"}`;
      line(pen, this.ks.filter((k) => k <= scores.length).map((k) => at(k, scores[k - 1])), colour, 2);
      line(pen, [[0, y], [size, y]], colour, 3);
      if (score !== undefined) marker(pen, at(this.k, score), 3.5, "circle", colour);
      write(pen, caption, size * 1.4, y, "left", ink);
      return caption;
    });
    this.curve.ariaLabel = `Accuracy against k. At k = ${this.k}: ${captions.join(", ")}`;
  }

  drawLegend() {
    const { ink, paper } = this.theme, { picture } = this.maps[0], middle = [9, 9];
    const entries = picture.classes.map(({ name, colour, shape }) => [name, (pen) => marker(pen, middle, 5.5, shape, colour)]);
    const hatch = (pen) => [0, 6, 12].forEach((d) => line(pen, [[d - 2, 16], [d + 8, 2]], ink, 1));
    if (picture.test.length) {
      entries.push([this.data.panels[0].testLabels ? "test row (hollow)" : "test row, label hidden", (pen) => marker(pen, middle, 3, "circle", paper, ink)]);
      entries.push(["picture and model disagree", (pen) => marker(pen, middle, 7, "circle", null, ink, 1.6)]);
    }
    if (picture.ks.length) entries.push(["tied vote", hatch]);
    for (const { markedAs } of this.data.panels) if (markedAs) entries.push([markedAs, (pen) => marker(pen, middle, 7.5, "square", null, "#e5322d", 1.6)]);
    this.legend.replaceChildren();
    for (const [name, paint] of entries) {
      const entry = add(this.legend, "span");
      paint(prepare(add(entry, "canvas"), 18, 18));
      entry.append(name);
    }
  }

  save() {
    const { ink, paper, font } = this.theme, sheet = document.createElement("canvas"), { clientWidth: width, clientHeight: height } = this.maps[0].canvas;
    const entries = [...this.legend.children], across = Math.floor(width * this.maps.length / 190) || 1;
    const size = [width * this.maps.length, height + 66 + 20 * Math.ceil(entries.length / across)], pen = prepare(sheet, ...size);
    Object.assign(pen, { fillStyle: paper, font }).fillRect(0, 0, ...size);
    this.maps.forEach((map, i) => {
      write(pen, map.title.textContent, i * width + 8, 14, "left", ink, width - 16);
      write(pen, map.trust.textContent, i * width + 8, 32, "left", ink, width - 16);
      pen.drawImage(map.canvas, i * width, 44, width, height);
    });
    entries.forEach((entry, i) => {
      const x = 8 + 190 * (i % across), y = height + 52 + 20 * Math.floor(i / across);
      pen.drawImage(entry.firstChild, x, y, 18, 18);
      write(pen, entry.textContent, x + 22, y + 9, "left", ink, 162);
    });
    Object.assign(document.createElement("a"), { download: `knn-map-k${this.k}.png`, href: sheet.toDataURL() }).click();
  }
}

class MapCanvas {
  constructor(viewer, words) {
    const figure = add(viewer.row, "figure");
    this.viewer = viewer;
    this.title = add(figure, "figcaption");
    const canvas = (this.canvas = add(figure, "canvas", { className: "map", tabIndex: 0, role: "application" }));
    this.trust = add(words ?? figure, "p", { className: "trust" });
    this.hidden = add(words ?? figure, "p");
    [this.regions, this.overlay] = [0, 1].map(() => document.createElement("canvas"));
    canvas.onpointerdown = (event) => { this.grip = { event, zoom: viewer.zoom }; this.panned = false; };
    canvas.onpointerup = canvas.onpointerleave = () => { this.grip = null; };
    canvas.onpointermove = (event) => (this.grip ? this.pan(event) : this.describe(event));
    canvas.onclick = (event) => this.panned || this.pick([event.offsetX, event.offsetY]);
    canvas.onkeydown = (event) => this.press(event);
    canvas.onblur = () => { this.cursor = null; viewer.draw(); };
    canvas.onwheel = (event) => { // a pinch on a touchpad arrives as this, too
      if (!event.ctrlKey) return;
      event.preventDefault();
      viewer.zoomBy(Math.exp(event.deltaY / 200), this.toUnit([event.offsetX, event.offsetY]));
    };
  }

  toScreen([u, v]) {
    const { x, y, span } = this.viewer.zoom, [left, top, width, height] = this.box;
    return [left + width * (u - x) / span, top + height * (1 - (v - y) / span)];
  }

  toUnit([across, down]) {
    const { x, y, span } = this.viewer.zoom, [left, top, width, height] = this.box;
    return [x + span * (across - left) / width, y + span * (1 - (down - top) / height)];
  }

  isInside([x, y]) {
    const [left, top, width, height] = this.box;
    return x >= left && x <= left + width && y >= top && y <= top + height;
  }

  // The row and line of the marker under a screen position.
  rowAt(spot) {
    let best = null, reach = this.radius + 2;
    for (const [spots, rows] of [[this.picture.train, this.picture.trainRows], [this.picture.test, this.picture.testRows]]) {
      if (rows) spots.forEach((each, i) => {
        const [x, y] = this.toScreen(each), gap = Math.hypot(x - spot[0], y - spot[1]);
        if (gap < reach) [best, reach] = [{ row: rows[0][i], line: rows[1][i] }, gap];
      });
    }
    return best;
  }

  pick(spot) {
    if (!this.viewer.data.hint || !this.isInside(spot)) return;
    const [x, y] = this.toUnit(spot).map((unit, i) => { const { low, high } = this.picture.axes[i]; return low + unit * (high - low); });
    this.viewer.send({ x, y, row: this.rowAt(spot)?.row ?? null });
  }

  describe(event) {
    const spot = [event.offsetX, event.offsetY], { size, cell, classes } = this.picture;
    if (!this.cells || !this.isInside(spot)) return void (this.canvas.title = "");
    const [column, row] = this.toUnit(spot).map((unit) => Math.min(size - 1, Math.floor(unit * size))), found = this.rowAt(spot);
    this.canvas.title = `${found ? `Line ${found.line}. ` : ""}Colour here: ${classes[this.cells[row * size + column] & cell.classBits].name}`;
  }

  pan(event) {
    const { zoom, event: start } = this.grip, dx = event.clientX - start.clientX, dy = event.clientY - start.clientY;
    this.panned ||= zoom.span < 1 && Math.hypot(dx, dy) > 5;
    if (this.panned) this.viewer.moveTo(zoom.x - zoom.span * dx / this.box[2], zoom.y + zoom.span * dy / this.box[3], zoom.span);
  }

  press(event) {
    const { viewer } = this, { x, y, span } = viewer.zoom;
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const factor = { "+": 1 / 1.6, "=": 1 / 1.6, "-": 1.6 }[event.key];
    if (event.ctrlKey || event.metaKey || !(move || factor || event.key === "Enter")) return;
    event.preventDefault();
    this.cursor = (this.cursor ?? [x + span / 2, y + span / 2]).map((unit, i) => Math.min(.99, Math.max(.01, unit + (move?.[i] ?? 0) * span / 50)));
    if (factor) viewer.zoomBy(factor, this.cursor);
    else if (!this.isInside(this.toScreen(this.cursor))) viewer.moveTo(this.cursor[0] - span / 2, this.cursor[1] - span / 2, span);
    if (event.key === "Enter") this.pick(this.toScreen(this.cursor));
    viewer.draw();
  }

  draw(moved) {
    const { viewer, picture, panel, canvas } = this, { ink, paper } = viewer.theme, k = panel.k ?? viewer.k, step = picture.ks.indexOf(k);
    if (moved) this.drawOverlay();
    const pen = prepare(canvas), clipped = (paint) => { pen.save(); pen.beginPath(); pen.rect(...this.box); pen.clip(); paint(); pen.restore(); };
    this.cells = null;
    if (step >= 0) clipped(() => this.place(Object.assign(pen, { imageSmoothingEnabled: false }), this.paintRegions(step)));
    pen.drawImage(this.overlay, 0, 0, canvas.clientWidth, canvas.clientHeight);
    clipped(() => {
      const rings = picture.rings?.[step] ?? [], [room, weight] = rings.length > 30 ? [2, .8] : [3.5, 1.4];
      for (const i of rings) marker(pen, this.toScreen(picture.test[i]), this.radius + room, "circle", null, ink, weight);
      if (panel.links) {
        const from = this.toScreen(panel.links.from), ends = panel.links.to.slice(0, k).map((end) => this.toScreen(end));
        ends.forEach((end) => line(pen, [from, end], ink, k > 30 ? .5 : 1.2));
        ends.forEach((end, i) => { const { shape, colour } = picture.classes[panel.links.labels[i]]; marker(pen, end, this.radius + 1.5, shape, colour, ink, 1.2); });
        marker(pen, from, 7 * viewer.data.scale, "x", ink, paper, 1.5);
      }
      if (this.cursor) marker(pen, this.toScreen(this.cursor), 8, "cross", paper, ink, 1.5);
    });
    this.title.textContent = step < 0 ? panel.title : `k = ${k} · ${panel.title}`;
    this.trust.textContent = picture.trust?.[step] ?? "";
    this.hidden.textContent = picture.hidden?.[step] ?? "";
    canvas.ariaLabel = `Decision map. ${this.title.textContent}. Arrow keys move a cursor, Enter clicks, plus and minus zoom.`;
    Object.assign(canvas.style, { touchAction: viewer.zoom.span < 1 ? "none" : "auto", cursor: viewer.data.hint ? "crosshair" : "auto" });
  }

  // Draws an image whose first row is the bottom of the whole map.
  place(pen, image) {
    const [x0, y0] = this.toScreen([0, 0]), [x1, y1] = this.toScreen([1, 1]);
    pen.save();
    pen.transform(x1 - x0, 0, 0, y1 - y0, x0, y0);
    pen.drawImage(image, 0, 0, 1, 1);
    pen.restore();
  }

  paintRegions(step) {
    const { size, starts, runs, classes, cell } = this.picture, image = new ImageData(size, size), pixels = new Uint32Array(image.data.buffer);
    const colours = classes.map(({ colour }) => parseInt(colour.match(/\w\w/g).reverse().join(""), 16));
    const cells = (this.cells = new Uint16Array(size * size));
    for (let run = starts[step], at = 0; run < starts[step + 1]; run++) {
      const value = runs[runs.length / 2 + run], share = ((value & ~cell.tied) >> cell.shadeShift) / cell.shades;
      for (const end = at + runs[run]; at < end; at++) {
        const alpha = value & cell.tied ? ((at % size) - Math.floor(at / size) + 4 * size) % 4 ? 14 : 190 : 26 + 96 * share * share;
        cells[at] = value;
        pixels[at] = colours[value & cell.classBits] | (alpha << 24);
      }
    }
    if (this.regions.width !== size || this.regions.height !== size) this.regions.width = this.regions.height = size;
    this.regions.getContext("2d").putImageData(image, 0, 0);
    return this.regions;
  }

  // All that stays the same while k moves: axes, the fading far from data, and markers.
  drawOverlay() {
    const { viewer, picture, panel, canvas } = this, { ink, paper, font, size } = viewer.theme;
    const pen = Object.assign(prepare(this.overlay, canvas.clientWidth, canvas.clientHeight), { font });
    const [xAxis, yAxis] = picture.axes, { x, y, span } = viewer.zoom, yTicks = ticks(yAxis, y, span, 7);
    const left = size * 2 + Math.min(size * 7, Math.max(size * 1.5, ...yTicks.map(([, text]) => pen.measureText(text).width)));
    const [, top, width, height] = (this.box = [left, 6, canvas.clientWidth - left - 8, canvas.clientHeight - 6 - size * 3]);
    const xTicks = ticks(xAxis, x, span, Math.max(2, Math.round(width / size / 6)));
    for (const [u, text] of xTicks) if (u >= x && u <= x + span) write(pen, text, this.toScreen([u, 0])[0], top + height + size * .9, "center", ink, Math.max(size * 6, width / xTicks.length - 6));
    for (const [v, text] of yTicks) if (v >= y && v <= y + span) write(pen, text, left - 5, this.toScreen([0, v])[1], "right", ink, size * 7);
    write(pen, xAxis.title, left + width / 2, top + height + size * 2.3, "center", ink, width);
    pen.save();
    pen.rotate(-Math.PI / 2);
    write(pen, yAxis.title, -top - height / 2, size * .7, "center", ink, height);
    pen.restore();
    pen.save();
    pen.beginPath();
    pen.rect(...this.box);
    Object.assign(pen, { strokeStyle: "#8888", lineWidth: 1 }).stroke();
    pen.clip();
    if (picture.nearness) this.place(pen, fading(picture.nearness, paper));
    const radius = (this.radius = viewer.data.scale * Math.min(4.5, Math.max(2.6, Math.sqrt(width * height / (picture.train.length + 1) / span) / 8)));
    picture.train.forEach((spot, i) => { const { shape, colour } = picture.classes[picture.labels[i]]; marker(pen, this.toScreen(spot), radius, shape, colour, paper, radius / 7); });
    picture.test.forEach((spot, i) => {
      const style = picture.classes[panel.testLabels?.[i]];
      marker(pen, this.toScreen(spot), radius * (style ? .9 : .55), style?.shape, paper, style?.colour ?? ink, style ? 1.6 : .8);
    });
    for (const i of panel.marked) marker(pen, this.toScreen(picture.train[i] ?? picture.test[i - picture.train.length]), radius + 4, "square", null, "#e5322d", 1.3);
    Object.assign(pen, { font: `bold ${font}`, strokeStyle: paper, lineWidth: 4, lineJoin: "round", textAlign: "center" });
    for (const [u, v, code] of picture.names) {
      const name = picture.classes[code].name.slice(0, 14);
      pen.strokeText(name, ...this.toScreen([u, v]));
      write(pen, name, ...this.toScreen([u, v]), "center", ink);
    }
    pen.restore();
  }
}

function fading(nearness, paper) {
  const size = nearness.length, veil = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = veil.getContext("2d"), image = new ImageData(size, size);
  nearness.flat().forEach((near, i) => { image.data[4 * i + 3] = 1.3 * (100 - near); });
  pen.putImageData(image, 0, 0);
  Object.assign(pen, { globalCompositeOperation: "source-in", fillStyle: paper }).fillRect(0, 0, size, size);
  return veil;
}
