/* The model language's operations, for the code that to_javascript.py writes.

   A whole number is a Number while that is exact and a BigInt beyond, never both, so === compares them.
   A tuple or record is an array, None is null, and a picture has one byte a pixel. Nothing is mutated. */
"use strict";

const SIDE = 64;
const PIXELS = SIDE * SIDE;
const UNDRAWN = 16;
const WORK_A_CALL = 20_000_000;
const HUGE = 1n << 65536n;

/** The model would freeze the page or fill its memory. */
class TooMuchWork extends Error {}

const isTooMuchWork = (error) => error instanceof TooMuchWork || error instanceof RangeError;

let workLeft = WORK_A_CALL;

function allowWork() {
  workLeft = WORK_A_CALL;
}

function spend(amount) {
  if ((workLeft -= amount) < 0) throw new TooMuchWork("the model needs too much work for a browser");
}

/* Numbers */

function narrowed(big) {
  if (big >= HUGE || -big >= HUGE) spend(Infinity);
  return Number.isSafeInteger(Number(big)) ? Number(big) : big;
}

const areSmall = (a, b) => typeof a === "number" && typeof b === "number";
const add = (a, b) => (areSmall(a, b) && Number.isSafeInteger(a + b) ? a + b : narrowed(BigInt(a) + BigInt(b)));
const subtract = (a, b) => (areSmall(a, b) && Number.isSafeInteger(a - b) ? a - b : narrowed(BigInt(a) - BigInt(b)));
const multiply = (a, b) => (areSmall(a, b) && Number.isSafeInteger(a * b) ? a * b + 0 : narrowed(BigInt(a) * BigInt(b)));
const negate = (a) => subtract(0, a);
const abs = (a) => (a < 0 ? -a : a);
const min = (a, b) => (a < b ? a : b);
const max = (a, b) => (a > b ? a : b);
const sum = (numbers) => numbers.reduce(add, 0);

/** It has the divisor's sign, as in Python, and `a % 0` is `a`. */
function remainder(a, b) {
  if (b === 0) return a;
  const rest = areSmall(a, b) ? (a % b) + 0 : narrowed(BigInt(a) % BigInt(b));
  return rest !== 0 && rest < 0 !== b < 0 ? add(rest, b) : rest;
}

/** It rounds down, as in Python, and `a // 0` is 0. */
function quotient(a, b) {
  if (b === 0) return 0;
  const multiple = subtract(a, remainder(a, b));
  return areSmall(multiple, b) ? multiple / b + 0 : narrowed(BigInt(multiple) / BigInt(b));
}

/* Tuples */

function same(a, b) {
  if (a === b) return true;
  if (typeof a !== "object" || !a || !b || a.length !== b.length) return false;
  spend(1);
  for (let at = 0; at < a.length; at++) if (!same(a[at], b[at])) return false;
  return true;
}

function made(length, itemAt) {
  const size = Math.max(0, Number(length));
  spend(size);
  const items = [];
  for (let at = 0; at < size; at++) items.push(itemAt(at));
  return items;
}

function item(items, position, blank) {
  const found = items.at(Number(position));
  return found === undefined ? blank : found;
}

function index(items, wanted) {
  spend(items.length);
  return typeof wanted === "object" ? items.findIndex((each) => same(each, wanted)) : items.indexOf(wanted);
}

function concatenate(front, back) {
  spend(front.length + back.length);
  return front.concat(back);
}

const has = (wanted, items) => index(items, wanted) >= 0;
const count = (items, wanted) => items.reduce((total, each) => total + same(each, wanted), 0);
const slice = (items, start, stop) => items.slice(Number(start), Number(stop));
const reversed = (items) => items.toReversed();
const repeat = (items, times) => made(multiply(items.length, times), (at) => items[at % items.length]);
const enumerate = (items) => made(items.length, (at) => [at, items[at]]);
const zip = (lefts, rights) => made(min(lefts.length, rights.length), (at) => [lefts[at], rights[at]]);
const range = (start, stop) => stride(start, stop, 1);
const stride = (start, stop, step) => made(negate(quotient(subtract(start, stop), step)), (at) => add(start, multiply(at, step)));
const sorted = (ranked) => ranked.toSorted(([a], [b]) => (a > b) - (a < b)).map((pair) => pair[1]);

function rememberLast(compute) {
  let argument, answer;
  return (board) => {
    if (board !== argument) [answer, argument] = [compute(board), board];
    return answer;
  };
}

/* Pictures */

function blankPicture() {
  spend(200);
  return new Uint8Array(PIXELS).fill(UNDRAWN);
}

function sprite(text) {
  const picture = new Uint8Array(PIXELS).fill(UNDRAWN);
  text.split("/").forEach((row, y) => picture.set([...row].map((digit) => (digit === "." ? UNDRAWN : parseInt(digit, 16))), y * SIDE));
  return picture;
}

/** A new picture. `drawRow` gets it, and the ends of each row of the box that is on the screen. */
function drawnInBox([x, y, width, height], drawRow) {
  const [left, top, right, bottom] = [x, y, add(x, width), add(y, height)].map((edge) => min(max(edge, 0), SIDE));
  const picture = blankPicture();
  for (let row = top; row < bottom && left < right; row++) drawRow(picture, row * SIDE + left, row * SIDE + right);
  return picture;
}

function recoloured(picture, colourAt) {
  const result = blankPicture();
  for (let at = 0; at < PIXELS; at++) if (picture[at] !== UNDRAWN) result[at] = colourAt(at);
  return result;
}

const paintOf = (colour) => (0 <= colour && colour < UNDRAWN ? colour : UNDRAWN);

/** The library's functions that have no body in the model language, or one that is too slow. */
const natives = {
  fill: (box, colour) => drawnInBox(box, (result, start, end) => result.fill(paintOf(colour), start, end)),
  crop: (picture, box) => drawnInBox(box, (result, start, end) => result.set(picture.subarray(start, end), start)),
  shift: (picture, dx, dy) =>
    drawnInBox([dx, dy, SIDE, SIDE], (result, start, end) => result.set(picture.subarray(start - dx - dy * SIDE, end - dx - dy * SIDE), start)),
  erase: (picture, cover) => recoloured(picture, (at) => (cover[at] === UNDRAWN ? picture[at] : UNDRAWN)),
  only: (picture, colour) => recoloured(picture, (at) => (picture[at] === colour ? colour : UNDRAWN)),
  tint: (picture, colour) => recoloured(picture, () => paintOf(colour)),
  pixel(picture, x, y) {
    const colour = 0 <= x && x < SIDE && 0 <= y && y < SIDE ? picture[y * SIDE + x] : UNDRAWN;
    return colour === UNDRAWN ? -1 : colour;
  },
  stack(layers) {
    const result = blankPicture();
    for (const layer of layers) for (let at = 0; at < PIXELS; at++) if (layer[at] !== UNDRAWN) result[at] = layer[at];
    return result;
  },
  tile_cells(cells, sprites, pitch, left, top) {
    const result = blankPicture();
    const [size, across] = [min(2 * pitch - 1, SIDE), min(quotient(63, pitch) + 3, SIDE)];
    for (let row = 0; row < across; row++) {
      for (let column = 0; column < across; column++) {
        const tile = sprites[natives.pixel(cells, column, row)];
        if (tile) stamp(result, tile, size, column * pitch - left, row * pitch - top);
      }
    }
    return result;
  },
};

/** Draws a sprite's top left square on a picture that is still being made. */
function stamp(result, tile, size, left, top) {
  for (let y = max(0, -top); y < min(size, SIDE - top); y++) {
    for (let x = max(0, -left); x < min(size, SIDE - left); x++) {
      if (tile[y * SIDE + x] !== UNDRAWN) result[(top + y) * SIDE + left + x] = tile[y * SIDE + x];
    }
  }
}

/** The values in the rows of a `ValueTable`. */
function readValues(rows) {
  const values = [];
  for (const row of rows) {
    if (Array.isArray(row)) values.push(row.map((number) => values[number]));
    else if (typeof row !== "string") values.push(row);
    else if (row[0] === "+") values.push(BigInt(row.slice(1)));
    else values.push(row[0] === "-" ? -BigInt(row.slice(1)) : sprite(row));
  }
  return values;
}
