const byId = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en");

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function linkTo(stop) {
  return `#${stop.play > 1 ? `play-${stop.play}-` : ""}${stop.step ? `step-${stop.step}` : `level-${stop.level}`}`;
}

function actionName([id, x, y]) {
  return id === 6 ? `Click (${x}, ${y})` : id === 0 ? "RESET" : `ACTION${id}`;
}

/** Shows one stop of the tape: the two screens, and the words beside them. All text goes in as text. */
class Stage {
  constructor(tape, picture) {
    this.tape = tape;
    this.picture = picture;
    this.sentences = new Map(tape.sentences);
    this.pointer = null;
    if (!byId("drawn")) return;
    for (const screen of document.querySelectorAll("#player .screen")) {
      const point = (event) => {
        const box = screen.getBoundingClientRect();
        const cell = (offset, length) => Math.max(0, Math.min(SIDE - 1, Math.floor((SIDE * offset) / length)));
        this.point(cell(event.clientY - box.top, box.height) * SIDE + cell(event.clientX - box.left, box.width));
      };
      screen.addEventListener("pointermove", point);
      screen.addEventListener("pointerdown", point);
      screen.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.point(null));
    }
    this.illustrateKinds();
  }

  /** `frame` is the number of an animation frame, or null for the settled screen. */
  show(index, frame) {
    const { positions: stops, frames, palette } = this.tape;
    const stop = (this.stop = stops[index]);
    const shown = this.picture(frame === null ? stop.screen : frames[index][frame]);
    const before = stop.step && frame === null ? this.picture(stops[index - 1].screen) : shown;
    paint(byId("recorded"), palette, shown);
    this.trace("changed", shown.map((colour, at) => colour !== before[at]));
    const [id, x, y] = stop.action ?? [];
    byId("click").style.display = id === 6 ? "" : "none";
    if (id === 6) byId("click").setAttribute("transform", `translate(${x + 0.5} ${y + 0.5})`);
    this.describe(stop, frame === null ? "" : `frame ${frame + 1} of ${frames[index].length + 1}`);
    if (!stop.model) return;
    this.compare(stop);
    this.explain(stop);
    this.point(this.pointer);
  }

  trace(id, mask) {
    const path = outline(mask);
    for (const layer of [id, `${id}-halo`]) byId(layer).setAttribute("d", path);
  }

  describe(stop, frame) {
    const link = element("a", stop.step ? `step ${counted(stop.step)}` : "start", { href: linkTo(stop) });
    link.title = "A link to this step";
    byId("place").replaceChildren(`${stop.play > 1 ? `Play ${stop.play}, level` : "Level"} ${stop.level}, `, link);
    byId("action").textContent = stop.step ? actionName(stop.action) : "Opening screen";
    const flags = [
      [stop.outcome === "won" && "level won", "good"],
      [stop.outcome === "lost" && "level lost", "bad"],
      [stop.surprise && "surprise", "doubt"],
      [stop.wrong && "model wrong", "bad"],
      [frame, ""],
    ].filter(([text]) => text);
    byId("flags").replaceChildren(...flags.map(([text, tone]) => element("span", text, { className: `badge ${tone}` })));
  }

  compare(stop) {
    const drawing = this.picture(stop.model[0]);
    const screen = this.picture(stop.screen);
    const mistakes = drawing.map((colour, at) => colour !== UNDRAWN && colour !== screen[at]);
    paint(byId("drawn"), this.tape.palette, drawing);
    this.trace("wrong", mistakes);
    const wrong = population(mistakes);
    const undrawn = population(drawing.map((colour) => colour === UNDRAWN));
    const faults = [wrong && `${counted(wrong)} wrong`, undrawn && `${counted(undrawn)} undrawn`].filter(Boolean);
    byId("agreement").textContent = faults.join(", ") || "pixel-exact";
    byId("agreement").className = wrong ? "bad" : undrawn ? "" : "good";
  }

  explain(stop) {
    const names = stop.by ?? [];
    const items = names.map((name) => {
      const item = element("li", "");
      item.append(element("a", name, { href: `#part-${name}` }), element("span", this.sentences.get(name)));
      return item;
    });
    if (!stop.step) items.push(element("li", "Nothing yet: the model reads this screen to find its objects."));
    else if (stop.action[0] === 0) items.unshift(element("li", "A reset goes back to the start of the level."));
    else if (!items.length) items.push(element("li", "No rule applies, so the model’s state stays as it is."));
    if (stop.wrong) items.unshift(element("li", `Not explained: ${stop.wrong}.`, { className: "bad" }));
    byId("explained").replaceChildren(...items);
    for (const part of document.querySelectorAll(".part.now")) part.classList.remove("now");
    for (const name of names) byId(`part-${name}`)?.classList.add("now");
  }

  /** What to call each pixel of a stop. A type outranks a field, and a box outranks what is drawn there. */
  namesAt(stop) {
    const { labels } = this.tape;
    const [boxes, fields] = stop.model.slice(1).map(this.picture);
    const words = labels.map(([, field]) => field.split(".").pop());
    return Array.from(boxes, (box, at) => labels[box][0] || labels[fields[at]][0] || words[box || fields[at]]);
  }

  point(pixel) {
    this.pointer = pixel;
    const words = [];
    let veil = "";
    if (pixel !== null) {
      const names = this.namesAt(this.stop);
      const name = names[pixel];
      const fields = this.stop.model.slice(1).map((map) => this.tape.labels[this.picture(map)[pixel]][1]);
      words.push(element("b", name || "No object"), element("code", [...new Set(fields)].filter(Boolean).join(", ")));
      words.push(element("span", `(${pixel % SIDE}, ${Math.floor(pixel / SIDE)})`));
      if (name) veil = cover(names.map((other) => other !== name));
    }
    byId("pointed").replaceChildren(...words);
    byId("veil").setAttribute("d", veil);
  }

  /** Beside each type of object, the opening screen that has most of it, with the rest faded. */
  illustrateKinds() {
    const openings = this.tape.positions.filter((stop) => !stop.step && stop.play === 1);
    const named = openings.map((stop) => this.namesAt(stop));
    for (const canvas of document.querySelectorAll("canvas[data-kind]")) {
      const masks = named.map((names) => names.map((name) => Number(name === canvas.dataset.kind)));
      const sizes = masks.map(population);
      const best = sizes.indexOf(Math.max(1, ...sizes));
      if (best < 0) continue;
      paint(canvas, this.tape.palette, this.picture(openings[best].screen), (at) => (masks[best][at] ? 255 : 56));
      canvas.parentElement.hidden = false;
    }
  }
}
