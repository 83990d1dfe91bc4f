"use strict";

async function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(reader).arrayBuffer();
}

/** A function from a picture's number to its pixels. pictures.py packs them. */
async function readPictures(packed) {
  const rows = new Uint8Array(await inflate(packed.rows));
  const pictures = new DataView(await inflate(packed.pictures));
  return (number) => {
    const pixels = new Uint8Array(PIXELS);
    for (let y = 0; y < SIDE; y++) {
      const start = pictures.getUint32(4 * (number * SIDE + y), true) * SIDE;
      pixels.set(rows.subarray(start, start + SIDE), y * SIDE);
    }
    return pixels;
  };
}

/** Undrawn pixels stay transparent, and `opacity` may fade the others. */
function paint(canvas, palette, pixels, opacity = () => 255) {
  const image = new ImageData(SIDE, SIDE);
  const words = new DataView(image.data.buffer);
  const colours = palette.map((code) => parseInt(code, 16) * 256);
  pixels.forEach((colour, at) => words.setUint32(4 * at, colour === UNDRAWN ? 0 : colours[colour] + opacity(at)));
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** The pixels that are not 0, and those next to them. */
function widened(mask) {
  const wide = new Uint8Array(PIXELS);
  mask.forEach((marked, at) => {
    if (!marked) return;
    const x = at % SIDE;
    for (const row of [at - x - SIDE, at - x, at - x + SIDE]) {
      if (row >= 0) wide.fill(1, row + Math.max(x - 1, 0), row + Math.min(x + 2, SIDE));
    }
  });
  return wide;
}

/** An SVG path round the pixels that are not 0. It keeps a pixel away, so as to hide none of them. */
function outline(marked) {
  const mask = widened(marked);
  let path = "";
  for (let at = 0; at < PIXELS; at++) {
    if (!mask[at]) continue;
    const x = at % SIDE;
    const y = (at - x) / SIDE;
    if (y === 0 || !mask[at - SIDE]) path += `M${x} ${y}h1`;
    if (y === SIDE - 1 || !mask[at + SIDE]) path += `M${x} ${y + 1}h1`;
    if (x === 0 || !mask[at - 1]) path += `M${x} ${y}v1`;
    if (x === SIDE - 1 || !mask[at + 1]) path += `M${x + 1} ${y}v1`;
  }
  return path;
}

/** An SVG path that covers the pixels that are not 0. */
function cover(mask) {
  let path = "";
  for (let start = 0, end = 1; start < PIXELS; start = end++) {
    if (!mask[start]) continue;
    while (end % SIDE && mask[end]) end++;
    path += `M${start % SIDE} ${Math.floor(start / SIDE)}h${end - start}v1h${start - end}z`;
  }
  return path;
}

function population(mask) {
  return mask.reduce((sum, value) => sum + (value !== 0), 0);
}
