// The viewer: one or two maps, the slider that they share, and what goes to and from the server.

const viewers = new WeakMap();
const CLOSEST_ZOOM = 1 / 8, ASKING_ZOOM = 0.4;

export default function ({ parentElement, data, setStateValue }) {
  if (!viewers.has(parentElement)) viewers.set(parentElement, new Viewer(parentElement));
  const viewer = viewers.get(parentElement);
  viewer.report = (events) => setStateValue("events", events);
  viewer.update(data);
  return () => viewer.resizes.disconnect();
}

class Viewer {
  constructor(parent) {
    Object.assign(this, { maps: [], events: [], zoom: { x: 0, y: 0, span: 1 }, root: add(parent, "div", { className: "viewer" }) });
    this.layout = add(this.root, "div", { className: "layout" });
    this.control = add(this.layout, "label", { className: "slider" });
    this.output = add(this.control, "output", { ariaLive: "off" });
    this.slider = add(this.control, "input", { type: "range", min: 0, ariaLabel: "Neighbours, k" });
    this.row = add(this.layout, "div", { className: "maps" });
    this.card = add(this.layout, "div", { className: "card" });
    this.legend = add(this.layout, "div", { className: "legend" });
    this.scores = add(this.layout, "canvas", { className: "scores", role: "img" });
    const tools = add(this.layout, "div", { className: "tools" });
    add(tools, "button", { textContent: "+", ariaLabel: "Zoom in", onclick: () => this.zoomBy(1 / ZOOM_STEP) });
    add(tools, "button", { textContent: "−", ariaLabel: "Zoom out", onclick: () => this.zoomBy(ZOOM_STEP) });
    for (const format of ["png", "svg"]) add(tools, "button", { textContent: `Save ${format.toUpperCase()}`, onclick: () => save(this.maps, format, this.k) });
    this.slider.oninput = () => { this.dragging = true; this.k = this.ks[this.slider.value]; this.paint(); };
    this.slider.onchange = () => { this.dragging = false; this.send({ k: this.k }); };
    this.slider.onpointerup = () => { this.dragging = false; };
    this.resizes = new ResizeObserver(() => this.#isResized() && this.arrange());
  }

  async update(data) {
    this.latest = data;
    // The server drops a picture as soon as a newer one replaces it.
    const loaded = await Promise.all(data.panels.map(load)).catch(() => null);
    if (data !== this.latest) return;
    if (!loaded) return void (this.card.textContent = "Waiting for the map. If it does not come, change any setting.");
    // An answer to an earlier release must not pull the thumb back from a later one.
    if (data.k === this.sentK || performance.now() - this.sentAt > 1500) this.sentK = undefined;
    if (!this.dragging && this.sentK === undefined) this.k = data.k;
    const axes = JSON.stringify(loaded[0].axes), links = JSON.stringify([data.panels[0].links?.from, data.panels[0].links?.row]);
    if (axes !== this.axes) Object.assign(this, { zoom: { x: 0, y: 0, span: 1 }, aspect: loaded[0].aspect });
    if (axes !== this.axes && data.panels[0].isAsking) {
      const [x, y] = data.panels[0].links.from.map((unit) => unit - ASKING_ZOOM / 2);
      this.zoom = { x, y, span: ASKING_ZOOM };
    }
    if (links !== this.links) this.pointer = null; // the answer to a click takes over
    Object.assign(this, { data, axes, links, ks: (loaded.find((each) => !each.isSmooth) ?? loaded[0]).ks });
    if (this.maps.length !== loaded.length) {
      this.row.replaceChildren();
      this.maps = loaded.map(() => new MapFigure(this));
    }
    this.maps.forEach((map, i) => map.show(loaded[i], data.panels[i], this.aspect));
    this.root.classList.toggle("two", loaded.length > 1);
    this.root.classList.toggle("true-shape", Boolean(this.aspect));
    this.root.style.setProperty("--aspect", this.aspect ?? 1);
    this.root.style.setProperty("--scale", data.scale);
    this.control.hidden = !this.ks.length || data.panels.every((panel, i) => panel.k || loaded[i].isSmooth);
    this.scores.hidden = loaded.length > 1 || !data.panels[0].score;
    this.card.hidden = loaded.length > 1 || data.panels[0].isAsking;
    this.slider.max = this.ks.length - 1;
    this.slider.value = this.ks.indexOf(this.k);
    this.resizes.observe(this.row);
    this.arrange();
  }

  send(event) {
    if ("k" in event) Object.assign(this, { sentK: event.k, sentAt: performance.now() });
    this.events = [...this.events.slice(-19), { ...event, at: Math.max(Date.now(), (this.events.at(-1)?.at ?? 0) + 1) }];
    this.report(this.events);
  }

  moveTo(x, y, span) {
    this.zoom = { x: clamp(x, 0, 1 - span), y: clamp(y, 0, 1 - span), span };
    for (const map of this.maps) map.arrange();
    this.paint(true);
  }

  zoomBy(factor, around) {
    const { x, y, span } = this.zoom, next = clamp(span * factor, CLOSEST_ZOOM, 1);
    const [u, v] = around ?? [x + span / 2, y + span / 2];
    this.moveTo(u - (u - x) * next / span, v - (v - y) * next / span, next);
  }

  point(pointer, pointedAt) {
    Object.assign(this, { pointer, pointedAt });
    this.light();
  }

  #isResized() {
    return this.maps.some(({ size, plot }) => size?.[0] !== plot.clientWidth || size[1] !== plot.clientHeight);
  }

  arrange() {
    if (!this.data || !this.root.isConnected) return;
    const style = getComputedStyle(this.root), { scale } = this.data, variable = (name) => style.getPropertyValue(name).trim();
    const paper = variable("--st-background-color"), isDark = (packed(paper) >> 8 & 255) < 128;
    const greys = isDark ? { quiet: "#b4b8c8", rule: "#4a4e61" } : { quiet: "#565b6e", rule: "#c3c6d3" };
    this.theme = { ink: style.color, paper, accent: variable("--st-primary-color"), ...greys, isDark, scale, size: 13 * scale, family: style.fontFamily };
    this.isNarrow = this.card.offsetTop > this.row.offsetTop + 100; // the card may then be off the screen
    this.root.style.setProperty("--quiet", greys.quiet);
    this.moveTo(this.zoom.x, this.zoom.y, this.zoom.span);
    fillLegend(this.legend, this.maps.map((map) => map.scene));
  }

  paint(isStale) {
    this.output.textContent = this.slider.ariaValueText = `k = ${this.k}`;
    for (const map of this.maps) map.paint(isStale);
    if (!this.scores.hidden) drawScores(this.scores, this.maps[0].scene);
    this.light();
    this.root.dataset.painted = this.k;
  }

  light() {
    const [probe] = this.maps.map((map) => map.light()), { card, picked } = this;
    card.classList.toggle("hint", !probe);
    if (!probe) return void (card.textContent = this.data.hint || "Point at the map to see who votes.");
    fillCard(card, this.maps[0].scene, probe);
    if (picked?.of > 1 && picked.row === probe.row) card.firstChild.append(` · ${picked.place + 1} of ${picked.of} here: click again for the next`);
  }
}
