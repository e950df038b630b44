// The small chart of the pictured model's score against k.

function drawScores(canvas, { picture: { ks }, panel: { score }, step, theme }) {
  const size = [canvas.clientWidth, canvas.clientHeight], pen = new CanvasPen(canvas, theme, size), { curves, ends } = score, em = theme.size;
  const left = 6 + Math.max(...ends.map(([, text]) => textWidth(theme, text))), right = size[0] - 6, top = em * 3.2, bottom = size[1] - em * 1.4;
  const height = (value) => bottom - (bottom - top) * (value - ends[0][0]) / (ends[1][0] - ends[0][0] || 1);
  const across = (i) => left + (right - left) * i / (ks.length - 1 || 1), quiet = { colour: theme.quiet };
  for (const [value, text] of ends) {
    pen.path(`M${left} ${height(value)}H${right}`, { stroke: theme.rule, opacity: 0.6 });
    pen.text(text, [left - 5, height(value)], { align: "end", ...quiet });
  }
  pen.text("k = 1", [left, bottom + em * 0.9], quiet);
  pen.text(String(ks.at(-1)), [right, bottom + em * 0.9], { align: "end", ...quiet });
  pen.path(`M${across(step)} ${top}V${bottom}`, { stroke: theme.quiet, dash: [2, 3] });
  const captions = curves.map(({ name, texts }) => `${name}: ${texts[step] ?? "–"}`);
  [...curves.entries()].reverse().forEach(([i, { colour, values }]) => {
    const y = em * (0.6 + 1.25 * i);
    pen.path(polyline(values.map((value, j) => [across(j), height(value)])), { stroke: colour, width: i ? 1.4 : 2.2 });
    if (step < values.length) pen.path(marker([across(step), height(values[step])], 3.8), { fill: colour, stroke: theme.paper });
    pen.path(`M0 ${y}h${em}`, { stroke: colour, width: 3 });
    pen.text(captions[i], [em * 1.4, y]);
  });
  canvas.ariaLabel = `${score.name} against k. At k = ${ks[step]}: ${captions.join(", ")}`;
}
