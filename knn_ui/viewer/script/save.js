// The maps as one picture for a slide, with their headings and legend in full.

const MARGIN = 16;

function save(maps, format, k) {
  const scenes = maps.map((map) => map.scene), [{ theme, picture: { ramp, grids } }] = scenes, line = theme.size * 1.45;
  const column = Math.max(...scenes.map(({ box }) => box[0] + box[2])) + MARGIN, width = MARGIN + column * maps.length, steps = [];
  let y = MARGIN;
  const paragraphs = (texts, style = {}) => {
    const columns = texts.map((text) => (text ? wrapped(theme, text, column - MARGIN, style) : [])), top = y, tall = line * (style.scale ?? 1);
    columns.forEach((lines, i) => lines.forEach((text, j) => steps.push((pen) => pen.text(text, [MARGIN + i * column, top + tall * (j + 0.5)], style))));
    y += tall * Math.max(...columns.map((lines) => lines.length));
  };
  paragraphs(maps.map((map) => map.heading.textContent), { bold: true, scale: 1.15 });
  paragraphs(maps.map((map) => map.title.textContent));
  const plotTop = y + 4;
  maps.forEach((map, i) => steps.push((pen) => pen.within({ shift: [MARGIN + i * column, plotTop] }, () => map.drawAll(pen))));
  y += 10 + Math.max(...scenes.map(({ box, below, xTitle }) => box[1] + box[3] + below + xTitle.length * theme.size * 1.25));
  paragraphs(maps.map((map) => map.trust.textContent), { colour: theme.quiet });
  if (ramp && grids) {
    const top = y;
    steps.push((pen) => drawColourBar(pen, ramp, [MARGIN, top], Math.min(320, width - 2 * MARGIN)));
    y += colourBarHeight(theme);
  }
  let x = MARGIN;
  for (const [name, draw] of legendEntries(scenes)) {
    const indent = 22 * theme.scale, lines = wrapped(theme, name, width - 2 * MARGIN - indent), wide = indent + textWidth(theme, name);
    if (x > MARGIN && x + wide > width - MARGIN) [x, y] = [MARGIN, y + line];
    const [left, middle] = [x, y + line / 2];
    steps.push((pen) => draw(pen, [left + 9, middle], theme), (pen) => lines.forEach((text, j) => pen.text(text, [left + indent, middle + j * line])));
    [x, y] = [x + wide + MARGIN, y + (lines.length - 1) * line];
  }
  const size = [Math.ceil(width), Math.ceil(y + line + MARGIN)], canvas = document.createElement("canvas");
  const pen = format === "svg" ? new SvgPen(theme, size) : new CanvasPen(canvas, theme, size, 3);
  pen.path(rectangle([0, 0, ...size]), { fill: theme.paper });
  for (const step of steps) step(pen);
  const href = format === "svg" ? `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(pen.root))}` : canvas.toDataURL();
  Object.assign(document.createElement("a"), { download: `knn-map-k${k}.${format}`, href }).click();
}
