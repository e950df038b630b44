// Pointer, fingers and keyboard on one map.

const REACH = { mouse: 2, touch: 14 }; // how far beyond a marker a click still means it, in pixels
const ZOOM_STEP = 1.6;

function listenTo(map) {
  const { canvas, viewer } = map, down = new Map();
  let moved = false, reach = REACH.mouse, origin;
  const spotOf = ({ clientX, clientY }) => { const { x, y } = canvas.getBoundingClientRect(); return [clientX - x, clientY - y]; };
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const point = (spot) => viewer.point(map.contains(spot) ? map.toUnit(spot) : null, map);
  const pan = (from, to) => {
    const { x, y, span } = viewer.zoom, [u, v] = map.toUnit(from), [toU, toV] = map.toUnit(to);
    viewer.moveTo(x + u - toU, y + v - toV, span);
  };

  canvas.onpointerdown = (event) => {
    down.set(event.pointerId, origin = spotOf(event));
    [moved, reach] = [down.size > 1, REACH[event.pointerType] ?? REACH.mouse];
    if (down.size > 1) viewer.point(null);
    else point(origin);
  };
  canvas.onpointermove = (event) => {
    const spot = spotOf(event), before = down.get(event.pointerId), other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    if (before) down.set(event.pointerId, spot);
    if (before && other) return viewer.zoomBy(apart(before, other) / (apart(spot, other) || 1), map.toUnit(other));
    if (before && viewer.zoom.span < 1 && (moved ||= apart(spot, origin) > 5 + reach / 2)) return pan(before, spot);
    if (!origin || before || apart(spot, origin) > 6) point(spot); // a click's answer stays until the pointer really moves
  };
  canvas.onpointerup = (event) => down.delete(event.pointerId);
  canvas.onpointercancel = canvas.onpointerleave = (event) => {
    down.delete(event.pointerId);
    if (event.pointerType !== "touch" || event.type === "pointercancel") viewer.point(null); // a lifted finger leaves its answer
  };
  canvas.onclick = (event) => moved || map.pick(spotOf(event), reach);
  // One finger may scroll the page; two belong to the map.
  canvas.addEventListener("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(), { passive: false });
  canvas.onwheel = (event) => { // a pinch on a touchpad arrives as this, too
    if (!event.ctrlKey) return;
    event.preventDefault();
    viewer.zoomBy(Math.exp(event.deltaY / 200), map.toUnit(spotOf(event)));
  };
  canvas.onkeydown = (event) => press(map, event);
  canvas.onblur = () => { map.cursor = null; viewer.point(null); };
}

function press(map, event) {
  const { viewer } = map, { x, y, span } = viewer.zoom;
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
  const factor = { "+": 1 / ZOOM_STEP, "=": 1 / ZOOM_STEP, "-": ZOOM_STEP }[event.key];
  if (event.ctrlKey || event.metaKey || !(move || factor || event.key === "Enter")) return;
  event.preventDefault();
  const cursor = (map.cursor = (map.cursor ?? [x + span / 2, y + span / 2]).map((unit, i) => clamp(unit + (move?.[i] ?? 0) * span / 50, 0.01, 0.99)));
  if (factor) viewer.zoomBy(factor, cursor);
  else if (!map.contains(map.scene.toScreen(cursor))) viewer.moveTo(cursor[0] - span / 2, cursor[1] - span / 2, span);
  viewer.point(cursor, map);
  if (event.key === "Enter") map.pick(map.scene.toScreen(cursor), REACH.mouse);
}
