// One map: its words, and three canvases that are drawn again only as often as each needs.

class MapFigure {
  constructor(viewer) {
    const figure = add(viewer.row, "figure"), caption = add(figure, "figcaption");
    this.viewer = viewer;
    this.heading = add(caption, "p", { className: "score" });
    this.title = add(caption, "p", { className: "title" });
    this.plot = add(figure, "div", { className: "plot" });
    [this.answers, this.rows] = ["answers", "rows"].map((className) => add(this.plot, "canvas", { className, ariaHidden: "true" }));
    this.canvas = add(this.plot, "canvas", { className: "map", tabIndex: 0, role: "application" });
    this.trust = add(figure, "p", { className: "trust" });
    listenTo(this);
  }

  show(whole, panel, aspect) {
    const picture = panel.isPlain ? { ...whole, test: { spots: [] }, rings: [], guides: [] } : whole;
    Object.assign(this, { picture, panel, aspect, markers: markersOf(picture, panel) });
  }

  toUnit([across, down]) {
    const { x, y, span } = this.viewer.zoom, [left, top, width, height] = this.scene.box;
    return [x + span * (across - left) / width, y + span * (1 - (down - top) / height)];
  }

  contains([x, y]) {
    const [left, top, width, height] = this.scene.box;
    return x >= left - 4 && x <= left + width + 4 && y >= top - 4 && y <= top + height + 4;
  }

  // A second click on a pile of markers goes on to the next row in it.
  pick(spot, reach) {
    const { viewer } = this;
    if (!viewer.data.hint || !this.contains(spot)) return;
    const [x, y] = inFrame(this.toUnit(spot)).map((unit, i) => { const { low, high } = this.picture.axes[i]; return low + unit * (high - low); });
    const rows = stackAt(this.scene, spot, reach).map(({ row }) => row), place = (rows.indexOf(viewer.picked?.row) + 1) % rows.length;
    viewer.picked = rows.length ? { row: rows[place], place, of: rows.length } : null;
    viewer.send({ x, y, row: rows[place] ?? null });
  }

  #pen(canvas) {
    return new CanvasPen(canvas, this.viewer.theme, this.size);
  }

  // After a change of picture, size or zoom.
  arrange() {
    const { picture, panel, markers, plot, viewer: { zoom, theme } } = this;
    this.size = [plot.clientWidth, plot.clientHeight];
    const frame = layOut(picture, zoom, theme, this.size, this.aspect), [left, top, width, height] = frame.box;
    const toScreen = ([u, v]) => [left + width * (u - zoom.x) / zoom.span, top + height * (1 - (v - zoom.y) / zoom.span)];
    const radius = theme.scale * clamp(Math.sqrt(width * height / (markers.length + 1)) / zoom.span / 5.5, 2.2, 5);
    this.scene = { ...frame, picture, panel, markers, theme, toScreen, radius, isZoomed: zoom.span < 1 };
    plot.classList.toggle("curve", Boolean(picture.curves));
    drawMarkers(this.#pen(this.rows), this.scene);
    Object.assign(this.canvas.style, { touchAction: zoom.span < 1 ? "none" : "pan-y", cursor: this.viewer.data.hint ? "crosshair" : "auto" });
  }

  // After a change of k. A model that has no k has one answer.
  paint(isStale) {
    const { picture, panel, scene } = this, k = panel.k ?? this.viewer.k, step = picture.isSmooth ? 0 : picture.ks.indexOf(k);
    if (!isStale && step === scene.step) return;
    Object.assign(scene, { k, step });
    this.#drawAnswers(this.#pen(this.answers));
    const { score } = panel, figure = score?.curves[0].texts[step];
    this.heading.replaceChildren();
    const name = panel.name || (!panel.isAsking && this.viewer.data.panels.some((each) => each.k) ? `k = ${k}` : "");
    if (name) this.heading.append(add(this.heading, "strong", { textContent: score ? `${name}: ` : name }));
    if (figure) this.heading.append(add(this.heading, "b", { textContent: figure }), ` ${score.about}`);
    else if (score) this.heading.append("No score: the folds have fewer rows than this k");
    this.title.textContent = step < 0 || picture.isSmooth || !panel.title ? panel.title : `k = ${k} · ${panel.title}`;
    this.trust.textContent = picture.trust?.[step] ?? "";
    this.canvas.ariaLabel = `Decision map. ${this.title.textContent}. Arrow keys move a cursor, Enter clicks, plus and minus zoom.`;
  }

  #drawAnswers(pen) {
    if (!this.panel.isAsking) drawAnswers(pen, this.scene);
    drawRings(pen, this.scene);
    drawAxes(pen, this.scene);
  }

  // After a move of the pointer. Returns what is lit.
  light() {
    const { scene, viewer: { pointer, pointedAt, maps, data } } = this, pen = this.#pen(this.canvas);
    if (this.panel.isAsking) return drawQuestion(pen, scene);
    const pointed = pointer && probeNear(scene, pointer), probe = pointed ?? probeOfClick(scene);
    this.plot.classList.toggle("lit", Boolean(probe?.to.length));
    if (probe) drawProbe(pen, scene, probe);
    if (probe && (maps.length > 1 || this.viewer.isNarrow)) drawTag(pen, scene, probe);
    const [under] = pointer && pointedAt === this && data.hint ? stackAt(scene, scene.toScreen(pointer), REACH.mouse) : [];
    if (under) pen.path(marker(under.at, scene.radius + 4), { stroke: scene.theme.accent, width: 2 });
    if (this.cursor && !pointed) pen.path(marker(scene.toScreen(this.cursor), 8, "cross"), { fill: scene.theme.paper, stroke: scene.theme.ink, width: 1.5 });
    return pointed && under && !this.panel.isPlain ? { ...probe, subject: `At the pointer, beside line ${under.line}` } : probe;
  }

  drawAll(pen) {
    const probe = probeOfClick(this.scene);
    if (this.picture.curves) drawMarkers(pen, this.scene);
    this.#drawAnswers(pen);
    if (!this.picture.curves) drawMarkers(pen, this.scene);
    if (this.panel.isAsking) drawQuestion(pen, this.scene);
    else if (probe) drawProbe(pen, this.scene, probe);
  }
}
