// Fetches and unpacks what `picture.py` packed. Positions run from 0 to 1 along each axis, with y upwards.

const pictures = new Map();

function load({ id, url }) {
  if (!pictures.has(id)) pictures.set(id, fetchPicture(url).catch((error) => { pictures.delete(id); throw error; }));
  if (pictures.size > 8) pictures.delete(pictures.keys().next().value);
  return pictures.get(id);
}

async function fetchPicture(url) {
  const stream = (await fetch(url)).body.pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const revive = (_, value) => (value?.packedAt === undefined ? value : new Uint16Array(buffer, 4 + length + value.packedAt, value.count));
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), revive);
}

// One grid out of a set of them, row by row from the bottom. Where its pixels are `wide`, each is given once.
function gridOf({ size, starts, lengths, values }, step, wide = 1) {
  const cells = new Uint16Array(size * size);
  for (let run = starts[step], at = 0; run < starts[step + 1]; at += lengths[run++]) cells.fill(values[run], at, at + lengths[run]);
  const side = size / wide;
  return wide === 1 ? cells : Uint16Array.from({ length: side * side }, (_, at) => cells[wide * (Math.floor(at / side) * size + at % side)]);
}

// The colour of an amount, on a picture's colour bar.
function rampColour({ colours, low, high }, amount) {
  return colours[clamp(Math.floor((amount - low) / (high - low) * colours.length), 0, colours.length - 1)];
}

function styleOf({ classes, ramp }, target) {
  return ramp ? { shape: "circle", colour: rampColour(ramp, target) } : classes[target];
}

function amountText(amount) {
  const size = Math.abs(amount), notation = size && (size < 1e-4 || size >= 1e12) ? "scientific" : "standard";
  return amount.toLocaleString("en", { maximumSignificantDigits: 4, notation });
}
