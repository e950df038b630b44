// Smooth outlines of the regions of a grid. No corner moves as much as half a cell, so every cell's centre
// stays inside its own region.

const EAST = 0, NORTH = 1, WEST = 2, SOUTH = 3;
const SMOOTHING_PASSES = 16, LEEWAY = 0.46;

// Returns a closed shape for each label, and the borders between labels, as paths through `toScreen`.
function outlines(labels, size, toScreen) {
  const side = size + 1, steps = [1, side, -1, -side], leaving = bordersOf(labels, size);
  const place = smoothedCorners(leaving, size), areas = new Map(), lines = [];
  const at = (x, y) => (x < 0 || y < 0 || x >= size || y >= size ? -1 : labels[y * size + x]);
  const leftOf = (corner, way) => at(corner % side - (way === NORTH || way === WEST), Math.floor(corner / side) - (way >= WEST));
  for (let start = 0; start < leaving.length; start++) {
    while (leaving[start]) {
      let corner = start, way = 31 - Math.clz32(leaving[start]), last = pair(toScreen(place(start))), inLine = false;
      const label = leftOf(corner, way), loop = [last];
      while (way !== undefined) {
        leaving[corner] &= ~(1 << way);
        corner += steps[way];
        const point = pair(toScreen(place(corner))), isLine = label >= 0 && leftOf(corner, way ^ 2) > label;
        if (isLine) lines.push(inLine ? `L${point}` : `M${last}L${point}`);
        loop.push(last = point);
        inLine = isLine;
        way = [(way + 1) & 3, way, (way + 3) & 3].find((next) => leaving[corner] & (1 << next) && leftOf(corner, next) === label);
      }
      if (label >= 0) areas.set(label, `${areas.get(label) ?? ""}M${loop.join("L")}z`);
    }
  }
  return { areas, lines: lines.join("") };
}

// For each corner of the grid, a bit for each way in which a border leaves it.
function bordersOf(labels, size) {
  const side = size + 1, leaving = new Uint8Array(side * side);
  for (let y = 0; y <= size; y++) {
    for (let x = 0; x <= size; x++) {
      const corner = y * side + x, cell = y * size + x;
      if (x < size && (y === 0 || y === size || labels[cell] !== labels[cell - size])) {
        leaving[corner] |= 1 << EAST;
        leaving[corner + 1] |= 1 << WEST;
      }
      if (y < size && (x === 0 || x === size || labels[cell] !== labels[cell - 1])) {
        leaving[corner] |= 1 << NORTH;
        leaving[corner + side] |= 1 << SOUTH;
      }
    }
  }
  return leaving;
}

// Pulls each border taut, like a thread. Corners on the frame stay where they are.
function smoothedCorners(leaving, size) {
  const side = size + 1, moves = [[1, 0], [0, 1], [-1, 0], [0, -1]], free = [];
  const dx = new Float32Array(leaving.length), dy = new Float32Array(leaving.length);
  for (let y = 1; y < size; y++) for (let x = 1; x < size; x++) if (leaving[y * side + x]) free.push(y * side + x);
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) {
    for (const corner of free) {
      let x = dx[corner], y = dy[corner], count = 1;
      for (let way = 0; way < 4; way++) {
        if (!(leaving[corner] & (1 << way))) continue;
        const other = corner + moves[way][0] + moves[way][1] * side;
        x += moves[way][0] + dx[other];
        y += moves[way][1] + dy[other];
        count++;
      }
      dx[corner] = clamp(x / count, -LEEWAY, LEEWAY);
      dy[corner] = clamp(y / count, -LEEWAY, LEEWAY);
    }
  }
  return (corner) => [(corner % side + dx[corner]) / size, (Math.floor(corner / side) + dy[corner]) / size];
}
