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
    const { stops, frames, palette } = this.tape;
    const stop = (this.stop = stops[index]);
    const shown = this.picture(frame === null ? stop.screen : frames[index][frame]);
    const before = stop.step && frame === null ? this.picture(stops[index - 1].screen) : shown;
    paint(byId("recorded"), palette, shown);
    this.trace("changed", (at) => shown[at] !== before[at]);
    const [id, x, y] = stop.action ?? [];
    byId("click").style.display = id === 6 ? "" : "none";
    if (id === 6) byId("click").setAttribute("transform", `translate(${x + 0.5} ${y + 0.5})`);
    this.describe(stop, frame === null ? "" : `frame ${frame + 1} of ${frames[index].length + 1}`);
    if (!stop.model) return;
    this.compare(stop);
    this.explain(stop);
    this.point(this.pointer);
  }

  trace(id, test) {
    const path = outline(test);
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
    const isWrong = (at) => drawing[at] !== UNDRAWN && drawing[at] !== screen[at];
    paint(byId("drawn"), this.tape.palette, drawing);
    this.trace("wrong", isWrong);
    const wrong = drawing.filter((_, at) => isWrong(at)).length;
    const undrawn = drawing.filter((colour) => colour === UNDRAWN).length;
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

  /** A function from a pixel to its type of object and its field. A box outranks a field that draws there. */
  labelsAt(stop) {
    const [boxes, fields] = stop.model.slice(1).map(this.picture);
    return (at) => [this.tape.labels[boxes[at]], this.tape.labels[fields[at]]];
  }

  point(pixel) {
    this.pointer = pixel;
    const words = [];
    let veil = "";
    if (pixel !== null) {
      const labels = this.labelsAt(this.stop);
      const nameAt = (at) => {
        const [box, drawnFrom] = labels(at);
        return box[0] || drawnFrom[0] || (box[1] || drawnFrom[1]).split(".").pop();
      };
      const name = nameAt(pixel);
      const fields = new Set(labels(pixel).map(([, field]) => field).filter(Boolean));
      words.push(element("b", name || "No object"), element("code", [...fields].join(", ")));
      words.push(element("span", `(${pixel % SIDE}, ${Math.floor(pixel / SIDE)})`));
      if (name && name !== "scenery") veil = cover((at) => nameAt(at) !== name);
    }
    byId("pointed").replaceChildren(...words);
    for (const path of document.querySelectorAll("#player .veil")) path.setAttribute("d", veil);
  }

  /** Beside each type of object, the opening screen that has most of it, with the rest faded. */
  illustrateKinds() {
    const openings = this.tape.stops.filter((stop) => !stop.step && stop.play === 1);
    for (const canvas of document.querySelectorAll("canvas[data-kind]")) {
      let most = 0;
      for (const stop of openings) {
        const labels = this.labelsAt(stop);
        const isKind = (at) => labels(at).some(([kind]) => kind === canvas.dataset.kind);
        const screen = this.picture(stop.screen);
        const pixels = screen.filter((_, at) => isKind(at)).length;
        if (pixels <= most) continue;
        most = pixels;
        paint(canvas, this.tape.palette, screen, (at) => (isKind(at) ? 255 : 56));
        canvas.parentElement.hidden = false;
      }
    }
  }
}
