// Where the plot lies in its canvas, and the axes around it.

const DAY = 86400000, SLANT = 35;

// Labelled positions along the visible part of an axis; about `room` of them.
function ticks({ low, high, bands, kind }, from, span, room) {
  const first = low + from * (high - low), range = span * (high - low);
  const every = Math.ceil(range / room / 3.5);
  const found = kind === "plain" ? [] : bands.length ? bands.map((name, i) => [i, name]).filter(([i]) => i % every === 0)
    : kind === "date" ? dateTicks(first, range, room) : numberTicks(first, range, room);
  return found.map(([value, text]) => [(value - low) / (high - low), text]).filter(([at, text]) => text && at >= from && at <= from + span);
}

function multiples(first, range, step) {
  return Array.from({ length: Math.min(60, Math.floor(range / step) + 2) }, (_, i) => (Math.ceil(first / step) + i) * step);
}

function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((n) => n * power >= rough * 0.8);
}

function numberTicks(first, range, room) {
  const step = roundStep(range / room), plain = step >= 1e-5 && step < 1e10;
  const text = (value) => (plain ? value.toLocaleString("en", { maximumFractionDigits: 6, useGrouping: "min2" }) : (+value.toPrecision(12)).toExponential());
  return multiples(first, range, step).map((value) => [value, text(value + 0)]);
}

// Values are days since 1970.
function dateTicks(first, range, room) {
  const rough = range / room, stamp = (days) => new Date(Math.round(days * DAY)).toJSON() ?? "";
  if (rough < 0.5) {
    const minutes = [1, 5, 15, 30, 60, 180, 360, 720].find((n) => n / 1440 >= rough);
    return multiples(first, range, minutes / 1440).map((days) => [days, stamp(days).slice(range > 1 ? 5 : 11, 16).replace("T", " ")]);
  }
  if (rough < 14) return multiples(first, range, [1, 2, 7, 14].find((n) => n >= rough)).map((days) => [days, stamp(days).slice(0, 10)]);
  const months = [1, 2, 3, 6].find((n) => n * 30.4 >= rough) ?? 12 * Math.ceil(roundStep(rough / 365));
  const starts = multiples(first / 30.437 + 1970 * 12 - 1, range / 30.437 + 1, months).map((month) => Date.UTC(1970, month - 1970 * 12) / DAY);
  return starts.map((days) => [days, stamp(days).slice(0, months < 12 ? 7 : 4)]);
}

// `aspect`, where given, is the shape of plot in which equal distances look equal.
function layOut({ axes }, zoom, theme, [width, height], aspect) {
  const { size } = theme, widest = (found) => Math.max(0, ...found.map(([, text]) => textWidth(theme, text)));
  const yTicks = ticks(axes[1], zoom.y, zoom.span, Math.max(3, Math.round(height / size / 5)));
  const yTitle = wrapped(theme, axes[1].title, height * 0.85).slice(0, 3), xTitle = wrapped(theme, axes[0].title, width * 0.8).slice(0, 3);
  let left = yTitle.length * size * 1.2 + (yTicks.length ? size + Math.max(size * 1.6, widest(yTicks)) : size * 0.4);
  let across = width - left - size * 0.6;
  const xTicks = ticks(axes[0], zoom.x, zoom.span, Math.max(2, Math.round(across / size / (axes[0].kind === "date" ? 9 : 7))));
  const slanted = axes[0].bands.length > 0 && widest(xTicks) + 8 > across / xTicks.length;
  const overhang = slanted ? widest(xTicks.slice(0, 2)) * Math.cos(SLANT * Math.PI / 180) - left - across / xTicks.length / 2 : 0;
  if (overhang > 0) [left, across] = [left + overhang, across - overhang];
  const below = !xTicks.length ? size * 0.3 : size * 1.6 + (slanted ? widest(xTicks) * Math.sin(SLANT * Math.PI / 180) : 0);
  let down = Math.max(40, height - size * 0.4 - below - xTitle.length * size * 1.25);
  if (aspect) [across, down] = [Math.min(across, down * aspect), Math.min(down, across / aspect)];
  return { box: [left, size * 0.4, Math.max(40, across), down], xTicks, yTicks, xTitle, yTitle, slanted, below };
}

function drawAxes(pen, { box, xTicks, yTicks, xTitle, yTitle, slanted, below, toScreen, theme }) {
  const [left, top, width, height] = box, { size, quiet } = theme;
  pen.path(rectangle(box), { stroke: theme.rule });
  for (const [u, text] of xTicks) {
    const [x] = toScreen([u, 0]), half = textWidth(theme, text) / 2;
    const style = slanted ? { align: "end", turn: -SLANT } : { align: "middle" };
    pen.path(`M${x} ${top + height}v4`, { stroke: theme.rule });
    pen.text(text, [slanted ? x : Math.min(x, left + width + size * 0.5 - half), top + height + size], { ...style, colour: quiet });
  }
  for (const [v, text] of yTicks) {
    pen.path(`M${left} ${toScreen([0, v])[1]}h-4`, { stroke: theme.rule });
    pen.text(text, [left - 7, toScreen([0, v])[1]], { align: "end", colour: quiet });
  }
  xTitle.forEach((line, i) => pen.text(line, [left + width / 2, top + height + below + size * (0.6 + 1.25 * i)], { align: "middle" }));
  yTitle.forEach((line, i) => pen.text(line, [size * (0.6 + 1.2 * i), top + height / 2], { align: "middle", turn: -90 }));
}
