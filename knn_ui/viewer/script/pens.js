// Two pens with the same strokes, so that one drawing serves the screen, PNG and SVG. Shapes are SVG path text.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const pair = ([x, y]) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
const polyline = (points) => (points.length ? `M${points.map(pair).join("L")}` : "");
const rectangle = ([left, top, width, height]) => `M${pair([left, top])}h${width}v${height}h${-width}z`;
const fontOf = ({ family, size }, { scale = 1, bold = false } = {}) => `${bold ? 650 : 400} ${size * scale}px ${family}`;

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(theme, text, style) {
  ruler.font = fontOf(theme, style);
  return ruler.measureText(text).width;
}

// The text in lines no wider than `room`, broken at spaces where it has any.
function wrapped(theme, text, room, style) {
  const lines = [""], fits = (line) => textWidth(theme, line.trimEnd(), style) <= room;
  for (const piece of text.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (lines.at(-1) && !fits(lines.at(-1) + piece)) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

class CanvasPen {
  constructor(canvas, theme, [width, height], ratio = Math.max(devicePixelRatio, 1)) {
    const size = [Math.round(width * ratio) || 1, Math.round(height * ratio) || 1];
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    Object.assign(this, { theme, context: canvas.getContext("2d") });
    this.context.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.context.clearRect(0, 0, width, height);
  }

  path(shape, { fill, stroke, width = 1, dash = [], opacity = 1, join = "round" }) {
    const path = new Path2D(shape), context = Object.assign(this.context, { globalAlpha: opacity });
    if (fill) Object.assign(context, { fillStyle: fill }).fill(path);
    context.setLineDash(dash);
    if (stroke) Object.assign(context, { strokeStyle: stroke, lineWidth: width, lineJoin: join }).stroke(path);
    context.globalAlpha = 1;
  }

  text(text, [x, y], style = {}) {
    const { context, theme } = this, { align = "start", colour = theme.ink, turn = 0, halo } = style;
    context.save();
    context.translate(x, y);
    context.rotate(turn * Math.PI / 180);
    context.setLineDash([]);
    Object.assign(context, { font: fontOf(theme, style), textAlign: align === "middle" ? "center" : align, textBaseline: "middle" });
    if (halo) Object.assign(context, { strokeStyle: theme.paper, lineWidth: 4, lineJoin: "round" }).strokeText(text, 0, 0);
    Object.assign(context, { fillStyle: colour }).fillText(text, 0, 0);
    context.restore();
  }

  image(canvas, box) {
    this.context.drawImage(canvas, ...box);
  }

  within({ clip, shift = [0, 0] }, draw) {
    this.context.save();
    this.context.translate(...shift);
    if (clip) this.context.clip(new Path2D(clip));
    draw();
    this.context.restore();
  }
}

class SvgPen {
  constructor(theme, [width, height]) {
    Object.assign(this, { theme, clips: 0, parent: document.createDocumentFragment() });
    this.root = this.parent = this.#add("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": theme.family });
  }

  #add(tag, attributes, parent = this.parent) {
    const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    for (const [name, value] of Object.entries(attributes)) if (value !== undefined) element.setAttribute(name, value);
    return element;
  }

  path(d, { fill = "none", stroke, width = 1, dash, opacity, join = "round" }) {
    if (d) this.#add("path", { d, fill, stroke, opacity, "stroke-width": width, "stroke-dasharray": dash?.join(" "), "stroke-linejoin": join });
  }

  text(text, [x, y], { align = "start", colour = this.theme.ink, turn = 0, halo, scale = 1, bold } = {}) {
    const outline = halo ? { stroke: this.theme.paper, "stroke-width": 4, "stroke-linejoin": "round", "paint-order": "stroke" } : {};
    const type = { "font-size": this.theme.size * scale, "font-weight": bold ? 650 : 400, "text-anchor": align, dy: "0.33em" };
    this.#add("text", { transform: `translate(${x} ${y}) rotate(${turn})`, fill: colour, ...type, ...outline }).textContent = text;
  }

  image(canvas, [x, y, width, height]) {
    this.#add("image", { x, y, width, height, preserveAspectRatio: "none", href: canvas.toDataURL() });
  }

  within({ clip, shift = [0, 0] }, draw) {
    const outer = this.parent, id = `clip${++this.clips}`;
    if (clip) this.#add("path", { d: clip }, this.#add("clipPath", { id }));
    this.parent = this.#add("g", { transform: `translate(${shift})`, "clip-path": clip && `url(#${id})` });
    draw();
    this.parent = outer;
  }
}
