/* Small helpers for the document. All text goes in as text. */

const byId = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en");
const plural = (number, noun) => `${counted(number)} ${noun}${number === 1 ? "" : "s"}`;

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function badges(flags) {
  return flags.filter(([text]) => text).map(([text, tone]) => element("span", text, { className: `badge ${tone}` }));
}

/** A docstring, with `backticks` as code. */
function sentence(text) {
  const span = element("span", "");
  span.append(...text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? element("code", piece) : piece)));
  return span;
}

/** A list item for each of these declarations: a link to it, and its sentence. */
function explanations(names, sentences) {
  return names.map((name) => {
    const entry = element("li", "");
    entry.append(element("a", name, { href: `#part-${name}` }), sentence(sentences.get(name) ?? ""));
    return entry;
  });
}

/** A position's address, without the `#`. */
function addressOf({ play, level, step }) {
  return `${play > 1 ? `play-${play}-` : ""}${step ? `step-${step}` : `level-${level}`}`;
}

function actionName([id, x, y]) {
  if (id === CLICK) return `Click (${x}, ${y})`;
  return id === RESET ? "RESET" : `${["", "↑ ", "↓ ", "← ", "→ "][id] ?? ""}ACTION${id}`;
}

/** The column and row of the screen under a pointer. */
function pixelUnder(event, screen) {
  const box = screen.getBoundingClientRect();
  const cell = (offset, length) => Math.max(0, Math.min(SIDE - 1, Math.floor((SIDE * offset) / length)));
  return [cell(event.clientX - box.left, box.width), cell(event.clientY - box.top, box.height)];
}

/** Centres a mark of an SVG overlay on a pixel, or with null hides it. */
function placeMark(id, point) {
  byId(id).style.display = point ? "" : "none";
  if (point) byId(id).setAttribute("transform", `translate(${point[0] + 0.5} ${point[1] + 0.5})`);
}

function isInView(part, share) {
  const { top, bottom, height } = part.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= share * Math.min(height, innerHeight);
}

function setState(id, name, value) {
  byId(id).setAttribute(`aria-${name}`, value);
}
