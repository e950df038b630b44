// The model's answers at one k: regions of classes, a field of amounts, or a curve.

const scratch = document.createElement("canvas");

function drawAnswers(pen, scene) {
  const { picture, step, theme } = scene;
  if (step < 0) return;
  pen.within({ clip: rectangle(scene.box) }, () => {
    if (picture.grids) (picture.ramp ? drawField : drawRegions)(pen, scene, gridOf(picture.grids, step, picture.pixelWidths[step]));
    if (picture.curves) drawCurve(pen, scene);
    for (const guide of picture.guides) {
      const { size } = guide.grid ?? {}, width = 1.8 * theme.scale;
      const shape = size ? outlines(gridOf(guide.grid, 0), size, scene.toScreen).lines : polyline(guide.points.map(scene.toScreen));
      pen.path(shape, { stroke: theme.paper, width: width + 2.5, opacity: 0.6 });
      pen.path(shape, guideStyle(guide, theme));
    }
  });
}

const guideStyle = ({ colour, dashed }, theme) => ({ stroke: colour ?? theme.ink, width: 1.8 * theme.scale, dash: dashed ? [7, 5] : undefined });

function drawRegions(pen, scene, cells) {
  const { picture, theme, toScreen } = scene, { cell, classes } = picture, size = Math.sqrt(cells.length);
  const labels = new Uint16Array(cells.length), ties = new Uint8Array(cells.length);
  for (let at = 0; at < cells.length; at++) [labels[at], ties[at]] = [cells[at] & cell.classBits, cells[at] >= cell.tied];
  const { areas, lines } = outlines(labels, size, toScreen), even = 1 / Math.min(classes.length, 3);
  for (const [label, shape] of areas) pen.path(shape, { fill: classes[label].colour });
  // A veil of the paper's colour leaves more of the class's colour where its vote is stronger.
  const strengths = Array.from({ length: cell.shades + 2 }, (_, shade) => 0.13 + (theme.isDark ? 0.17 : 0.3) * clamp((shade / cell.shades - even) / (1 - even), 0, 1));
  const near = nearnessOf(picture, size), paper = packed(theme.paper);
  drawPixels(pen, scene, size, (at) => paper | (255 * (1 - strengths[(cells[at] & ~cell.tied) >> cell.shadeShift] * near[at])) << 24);
  if (ties.includes(1)) {
    const clip = outlines(ties, size, toScreen).areas.get(1);
    pen.within({ clip }, () => pen.path(hatching(scene.box), { stroke: theme.ink, opacity: 0.3 }));
  }
  const busy = lines.length > 60000; // a thinner line hides less of a map that is nearly all boundary
  pen.path(lines, { stroke: theme.ink, width: busy ? 0.7 : 1.4 * theme.scale, opacity: busy ? 0.6 : 0.8, join: "bevel" });
}

// It does not fade, since a paler or darker colour would read as another amount.
function drawField(pen, scene, cells) {
  const colours = scene.picture.ramp.colours.map(packed);
  drawPixels(pen, scene, Math.sqrt(cells.length), (at) => colours[cells[at]] | 255 << 24);
}

function drawCurve(pen, { picture, step, theme, toScreen }) {
  const { size, values, colour } = picture.curves, points = [];
  for (let i = 0; i < size; i++) {
    const height = values[step * size + i] / 65535;
    if (picture.isSmooth) points.push([(i + 0.5) / size, height]);
    else if (points.at(-1)?.[1] === height) points.at(-1)[0] = (i + 1) / size;
    else points.push([i / size, height], [(i + 1) / size, height]);
  }
  const shape = polyline(points.map(toScreen));
  pen.path(shape, { stroke: theme.paper, width: 4 * theme.scale, opacity: 0.6 });
  pen.path(shape, { stroke: colour, width: 2.6 * theme.scale });
}

function hatching([left, top, width, height]) {
  return Array.from({ length: (width + height) / 6 + 1 }, (_, i) => `M${left + 6 * i} ${top}l${-height} ${height}`).join("");
}

// A CSS colour as the low three bytes of a pixel.
function packed(colour) {
  ruler.fillStyle = colour;
  return parseInt(ruler.fillStyle.match(/\w\w/g).reverse().join(""), 16);
}

// For each cell, how much of its colour is left by the fading far from any training row.
function nearnessOf(picture, size) {
  if (picture.faded?.length === size * size) return picture.faded;
  const { nearness } = picture, last = nearness.length - 1, faded = new Float32Array(size * size);
  const between = (i) => { const at = clamp((i + 0.5) / size * nearness.length - 0.5, 0, last - 1e-6); return [Math.floor(at), at % 1]; };
  const places = Array.from({ length: size }, (_, i) => between(i));
  places.forEach(([row, up], y) => {
    const line = nearness[row].map((near, i) => near + up * (nearness[row + 1][i] - near));
    places.forEach(([i, part], x) => { faded[y * size + x] = 0.6 + 0.004 * (line[i] + part * (line[i + 1] - line[i])); });
  });
  return (picture.faded = faded);
}

function drawPixels(pen, { toScreen }, size, pixelAt) {
  const image = new ImageData(size, size), pixels = new Uint32Array(image.data.buffer);
  for (let y = 0; y < size; y++) for (let x = 0; x < size; x++) pixels[(size - 1 - y) * size + x] = pixelAt(y * size + x);
  scratch.width = scratch.height = size;
  scratch.getContext("2d").putImageData(image, 0, 0);
  const [left, top] = toScreen([0, 1]), [right, bottom] = toScreen([1, 0]);
  pen.image(scratch, [left - 0.5, top - 0.5, right - left + 1, bottom - top + 1]);
}
