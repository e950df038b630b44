// The rows of the data, which stay the same while k moves.

const PLUS = [[-.4, -1.2], [.4, -1.2], [.4, -.4], [1.2, -.4], [1.2, .4], [.4, .4], [.4, 1.2], [-.4, 1.2], [-.4, .4], [-1.2, .4], [-1.2, -.4], [-.4, -.4]];
const SHAPES = {
  square: [[-.9, -.9], [.9, -.9], [.9, .9], [-.9, .9]],
  diamond: [[0, -1.3], [1.15, 0], [0, 1.3], [-1.15, 0]],
  "triangle-up": [[0, -1.3], [1.2, .9], [-1.2, .9]],
  "triangle-down": [[0, 1.3], [1.2, -.9], [-1.2, -.9]],
  cross: PLUS,
  x: PLUS.map(([x, y]) => [(x - y) * .71, (x + y) * .71]),
};
const FLAG = "#e5322d";

function marker([x, y], radius, shape) {
  if (SHAPES[shape]) return `${polyline(SHAPES[shape].map(([dx, dy]) => [x + dx * radius, y + dy * radius]))}z`;
  const r = Math.round(radius * 10) / 10;
  return `M${pair([x - r, y])}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
}

// Every drawn row, from the bottom of the pile to the top. A test row has a target only once it is revealed.
function markersOf({ train, test }, { revealed }) {
  const listed = ({ spots, rows, lines, targets }, isTest) => spots.map((spot, i) => ({ spot, row: rows?.[i], line: lines?.[i], target: targets?.[i], isTest }));
  return [...listed(train, false), ...listed({ ...test, ...revealed }, true)];
}

// A row beyond the frame is drawn at its edge.
const inFrame = (spot) => spot.map((unit) => clamp(unit, 0, 1));

function drawMarkers(pen, { picture, panel, markers, radius, theme, toScreen, box, isZoomed }) {
  const { ink, paper } = theme, [left, top, width, height] = box;
  const isOnDark = picture.grids && (picture.ramp || theme.isDark);
  const rim = isOnDark ? { stroke: "#ffffffb0", width: Math.max(radius / 5, 0.7) } : { stroke: paper, width: radius / 5 };
  pen.within({ clip: rectangle(isZoomed ? box : [left - 4, top - 4, width + 8, height + 8]) }, () => {
    for (const { spot, target, isTest } of markers) {
      const at = toScreen(inFrame(spot)), { shape, colour } = target === undefined ? {} : styleOf(picture, target);
      if (!isTest) pen.path(marker(at, radius, shape), { fill: colour, ...rim });
      else if (colour) pen.path(marker(at, radius * 0.8, shape), { fill: paper, stroke: colour, width: radius / 2.6 });
      else pen.path(marker(at, radius * 0.55), { fill: paper, stroke: theme.quiet, width: 0.9 });
    }
    pen.path(panel.marked.map((i) => marker(toScreen(inFrame(markers[i].spot)), radius + 3.5, "square")).join(""), { stroke: FLAG, width: 1.2 });
    const taken = [], style = { align: "middle", colour: ink, bold: true, halo: true, scale: 1.15 };
    for (const [u, v, name] of picture.names) {
      const [x, y] = toScreen([u, v]), half = textWidth(theme, name, style) / 2 + 2;
      if (taken.some(([a, b, other]) => Math.abs(a - x) < half + other && Math.abs(b - y) < theme.size * 1.3)) continue;
      taken.push([x, y, half]);
      pen.text(name, [x, y], style);
    }
  });
}

// Rings the test rows for which the picture and the model disagree at this k.
function drawRings(pen, { picture, markers, step, radius, theme, toScreen, box }) {
  const rings = picture.rings?.[step] ?? [], [room, width] = rings.length > 30 ? [1.5, 0.8] : [3, 1.3];
  const shapes = rings.map((i) => marker(toScreen(inFrame(markers[picture.train.spots.length + i].spot)), radius + room));
  pen.within({ clip: rectangle(box) }, () => pen.path(shapes.join(""), { stroke: theme.ink, width }));
}

// The marker that is seen at a screen position or nearest within reach, and then those that lie under it.
function stackAt({ markers, radius, toScreen }, [x, y], reach) {
  const placed = markers.map((each) => ({ ...each, at: toScreen(inFrame(each.spot)) })).reverse();
  const away = ({ at }, [a, b] = [x, y]) => Math.hypot(at[0] - a, at[1] - b);
  const near = placed.filter((each) => each.row !== undefined && away(each) <= radius + reach);
  const seen = near.find((each) => away(each) <= radius * (each.isTest ? 0.8 : 1)) ?? near.sort((a, b) => away(a) - away(b))[0];
  return seen ? [seen, ...placed.filter((each) => each !== seen && away(each, seen.at) <= radius)] : [];
}
