// What the colours and marks mean. An entry is a name, and a function that draws its swatch around a point.

const markerSwatch = ({ shape, colour }) => (pen, at, { scale }) => pen.path(marker(at, 5.5 * scale, shape), { fill: colour });
const lineSwatch = (style) => (pen, [x, y]) => pen.path(`M${x - 9} ${y}h18`, style);

function swatch(parent, theme, draw) {
  const side = 18 * theme.scale, canvas = add(parent, "canvas", { className: "swatch", ariaHidden: "true" });
  draw(new CanvasPen(canvas, theme, [side, side]), [side / 2, side / 2], theme);
}

function legendEntries(scenes) {
  const [{ theme, picture, panel }] = scenes, { ink, paper, quiet } = theme, entries = new Map();
  const shaped = (radius, shape, style) => (pen, at) => pen.path(marker(at, radius * theme.scale, shape), style);
  for (const style of picture.classes) entries.set(`class ${style.name}`, [style.name, markerSwatch(style)]);
  const note = (name, draw) => entries.set(name, [name, draw, true]);
  for (const { picture: each, panel: { markedAs }, step } of scenes) {
    if (each.curves) note(each.curves.name, lineSwatch({ stroke: each.curves.colour, width: 2.6 }));
    for (const guide of each.guides) note(guide.name, lineSwatch(guideStyle(guide, theme)));
    if (picture.test.spots.length) {
      const hidden = each.ramp ? "test row, value hidden" : "test row, label hidden";
      note(panel.revealed ? "test row (hollow)" : hidden, shaped(panel.revealed ? 4.5 : 3, "circle", { fill: paper, stroke: quiet }));
    }
    if (each.rings?.some((rings) => rings.length)) note("picture and model disagree", shaped(7, "circle", { stroke: ink, width: 1.3 }));
    if (each.hasTies && step >= 0 && !panel.isAsking) note("tied vote", (pen, [x, y]) => pen.path([-11, -5, 1].map((d) => `M${x + d + 2} ${y + 5}l8-10`).join(""), { stroke: quiet }));
    if (markedAs) note(markedAs, shaped(7, "square", { stroke: FLAG, width: 1.4 }));
  }
  return [...entries.values()];
}

const colourBarHeight = ({ size }) => size * 3.9;

function drawColourBar(pen, { title, colours, low, high }, [left, top], width) {
  const { size, quiet } = pen.theme, part = width / colours.length;
  pen.text(wrapped(pen.theme, title, width, { bold: true })[0], [left, top + size * 0.6], { bold: true });
  colours.forEach((fill, i) => pen.path(rectangle([left + i * part, top + size * 1.4, part + (i < colours.length - 1), size]), { fill }));
  let taken = -Infinity; // long numbers leave room for fewer labels
  for (const [u, text] of ticks({ low, high, bands: [] }, 0, 1, Math.round(width / size / 5.5))) {
    const half = textWidth(pen.theme, text) / 2, middle = clamp(u * width, half, width - half);
    if (middle - half < taken) continue;
    taken = middle + half + size / 2;
    pen.path(`M${left + u * width} ${top + size * 2.4}v3`, { stroke: quiet });
    pen.text(text, [left + middle, top + size * 3.25], { align: "middle", colour: quiet });
  }
}

function fillLegend(legend, scenes) {
  const [{ theme, picture: { ramp, grids } }] = scenes;
  legend.replaceChildren();
  if (ramp && grids) {
    const ariaLabel = `Colour bar: ${ramp.title} from ${amountText(ramp.low)} to ${amountText(ramp.high)}`;
    const bar = add(legend, "canvas", { className: "ramp", role: "img", ariaLabel }), size = [bar.clientWidth, colourBarHeight(theme)];
    bar.style.height = `${size[1]}px`;
    drawColourBar(new CanvasPen(bar, theme, size), ramp, [0, 0], size[0]);
  }
  for (const [name, draw, isNote] of legendEntries(scenes)) {
    const entry = add(legend, "span", { className: isNote ? "note" : "" });
    swatch(entry, theme, draw);
    entry.append(name);
  }
}
