// The neighbours of one spot and their answer. Python found them all: on a grid of spots, or for a click.

const MOST_LISTED = 4, TOP = 0xffff;

// The prepared spot nearest to a position. Deeper lists of neighbours are prepared for fewer spots.
function probeNear({ picture, k, step }, [u, v]) {
  const probes = step < 0 ? null : picture.probes.find((each) => picture.isSmooth || each.depth >= k);
  if (!probes) return null;
  const { spots, depth, neighbours, answers } = probes, { voters, ramp } = picture, count = spots.length / 2;
  const away = (i) => (spots[2 * i] / TOP - u) ** 2 + (spots[2 * i + 1] / TOP - v) ** 2;
  let at = 0;
  for (let i = 1; i < count; i++) if (away(i) < away(at)) at = i;
  const places = [...neighbours.subarray(at * depth, at * depth + k)], code = answers[step * count + at];
  const from = [spots[2 * at] / TOP, spots[2 * at + 1] / TOP];
  const answer = ramp ? probes.low + code / TOP * (probes.high - probes.low) : code;
  return {
    from: picture.ball?.length ? from : [picture.ball ? from[0] : u, v], // a circle must be centred on the spot that was searched
    to: places.map((i) => [voters.across[i], voters.up[i]]), targets: places.map((i) => voters.targets[i]), answer,
  };
}

function probeOfClick({ panel: { links }, k, step }) {
  return links && step >= 0 ? { ...links, to: links.to.slice(0, k), targets: links.targets.slice(0, k), answer: links.answers[step] } : null;
}

// The outline of equal distances, grown from a spot until it passes through another.
function circleThrough(ball, [x, y], [u, v]) {
  const grown = Math.max(...ball.map(([ax, ay], i) => {
    const [bx, by] = ball[(i + 1) % ball.length];
    return ((u - x) * (by - ay) - (v - y) * (bx - ax)) / (ax * by - ay * bx);
  }));
  return ball.map(([dx, dy]) => [x + grown * dx, y + grown * dy]);
}

function drawProbe(pen, scene, { from, to, targets, answer }) {
  const { picture, theme, toScreen, radius, box } = scene, { ink, paper, scale } = theme, [, y] = picture.axes;
  const start = toScreen(picture.curves ? [from[0], (answer - y.low) / (y.high - y.low)] : inFrame(from));
  const ends = to.map((end) => toScreen(inFrame(end))), many = ends.length > 25;
  pen.within({ clip: rectangle(box) }, () => {
    if (picture.ball && ends.length) {
      const half = Math.abs(to.at(-1)[0] - from[0]), band = [[-half, -1], [half, -1], [half, 2], [-half, 2]].map(([dx, v]) => [from[0] + dx, v]);
      const shape = `${polyline((picture.ball.length ? circleThrough(picture.ball, from, to.at(-1)) : band).map(toScreen))}z`;
      pen.path(shape, { fill: picture.curves ? theme.accent : paper, opacity: picture.curves ? 0.1 : 0.3 });
      pen.path(shape, { stroke: theme.accent, width: (picture.ball.length ? 2 : 1) * scale });
    }
    pen.path(ends.map((end) => polyline([start, end])).join(""), { stroke: ink, width: many ? 0.6 : 1.2 * scale, opacity: many ? 0.45 : 0.7 });
    ends.forEach((end, i) => {
      const { shape, colour } = styleOf(picture, targets[i]);
      pen.path(marker(end, radius + (many ? 0.8 : 2), shape), { fill: colour, stroke: ink, width: many ? 1 : 1.4 });
    });
  });
  const { colour } = styleOf(picture, picture.ramp ? answer : answer & picture.cell.classBits);
  pen.path(marker(start, 6.5 * scale), { fill: paper, stroke: ink, width: 1.6 });
  pen.path(marker(start, 3.6 * scale), { fill: colour });
}

function drawQuestion(pen, { panel, toScreen, theme }) {
  const at = toScreen(inFrame(panel.links.from));
  pen.path(marker(at, 19 * theme.scale), { fill: theme.accent, opacity: 0.22 });
  pen.path(marker(at, 10 * theme.scale), { fill: theme.accent, stroke: theme.paper, width: 1.5 });
  pen.text("?", at, { align: "middle", colour: theme.paper, bold: true, scale: 1.15 });
}

function answerText({ ramp, classes, cell }, answer) {
  return ramp ? amountText(answer) : classes[answer & cell.classBits].short + (answer >= cell.tied ? " (a tie)" : "");
}

// The answer in brief, in the corner of the plot that is farthest from the spot.
function drawTag(pen, scene, { from, targets, answer }) {
  const { theme, box: [left, top, width, height] } = scene, [x, y] = scene.toScreen(from), { size } = theme;
  const { ramp, cell } = scene.picture, votes = ramp ? 0 : targets.filter((label) => label === (answer & cell.classBits)).length;
  const detail = !targets.length ? "" : ramp ? `, the mean of ${targets.length}` : `: ${votes} of ${targets.length} nearest`;
  const text = answerText(scene.picture, answer) + detail;
  const wide = textWidth(theme, text, { bold: true }) + size * 1.2, tall = size * 1.9;
  const corner = [x < left + width / 2 ? left + width - wide - 6 : left + 6, y < top + height / 2 ? top + height - tall - 6 : top + 6];
  pen.path(rectangle([...corner, wide, tall]), { fill: theme.ink, stroke: theme.ink, width: 4, opacity: 0.9 });
  pen.text(text, [corner[0] + wide / 2, corner[1] + tall / 2], { align: "middle", colour: theme.paper, bold: true });
}

// The card beside the map: who voted, and what came of it.
function fillCard(card, { picture, theme }, { targets, answer, subject }) {
  card.replaceChildren();
  add(card, "p", { className: "subject", textContent: subject ?? "At the pointer" });
  const head = add(card, "p", { className: "answer" });
  swatch(head, theme, markerSwatch(styleOf(picture, picture.ramp ? answer : answer & picture.cell.classBits)));
  head.append(answerText(picture, answer));
  if (!targets.length) return;
  if (picture.ramp) {
    const listed = targets.slice(0, 6).map(amountText).join(" · ") + (targets.length > 6 ? ` and ${targets.length - 6} more` : "");
    return void add(card, "p", { textContent: `${picture.rule} ${listed}` });
  }
  const counts = [...Map.groupBy(targets, (label) => label)].map(([label, votes]) => [picture.classes[label], votes.length]).sort((a, b) => b[1] - a[1]);
  const bar = add(card, "div", { className: "votes" }), parts = counts.slice(0, MOST_LISTED).map(([{ short }, count]) => `${count} for ${short}`);
  for (const [{ colour }, count] of counts) {
    for (const part of targets.length > 25 ? [count] : Array(count).fill(1)) Object.assign(add(bar, "i").style, { flexGrow: part, background: colour });
  }
  add(card, "p", { className: "counts", textContent: `Votes: ${parts.join(", ")}${counts.length > MOST_LISTED ? ", …" : "."} ${picture.rule}` });
}
