/** Shows one position of the replay: the two screens, and the words beside them. */
class ReplayView {
  constructor(data, picture, values) {
    Object.assign(this, { data, picture, values });
    this.fieldsAt = rememberLast((position) => this.traceFields(position));
    this.sentences = new Map(data.sentences);
    this.pointer = null;
    if (!byId("drawn")) return;
    for (const screen of document.querySelectorAll("#player .screen")) {
      const point = (event) => {
        const [x, y] = pixelUnder(event, screen);
        this.point(y * SIDE + x);
      };
      screen.addEventListener("pointermove", point);
      screen.addEventListener("pointerdown", point);
      screen.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.point(null));
    }
    this.illustrateKinds();
  }

  /** `frame` is the number of an animation frame, or null for the settled screen. */
  show(number, frame) {
    const { positions, frames, palette } = this.data;
    const position = (this.position = positions[number]);
    const isSettled = frame === null;
    const shown = this.picture(isSettled ? position.screen : frames[number][frame]);
    const before = position.step && isSettled ? this.picture(positions[number - 1].screen) : shown;
    paint(byId("recorded"), palette, shown);
    this.trace("changed", shown.map((colour, at) => colour !== before[at]));
    placeMark("click", position.action?.[0] === CLICK ? position.action.slice(1) : null);
    this.describe(position, isSettled ? "" : `frame ${frame + 1} of ${frames[number].length + 1}`);
    if (!position.model) return;
    this.compare(position, isSettled);
    this.explain(position);
    this.point(this.pointer);
  }

  trace(id, mask) {
    const path = outline(mask);
    for (const layer of [id, `${id}-halo`]) byId(layer).setAttribute("d", path);
  }

  describe(position, frame) {
    const { play, level, step, outcome } = position;
    const link = element("a", step ? `step ${counted(step)}` : "start", { href: `#${addressOf(position)}`, title: "A link to this step" });
    byId("place").replaceChildren(`${play > 1 ? `Play ${play}, level` : "Level"} ${level}, `, link);
    byId("action").textContent = step ? actionName(position.action) : "Opening screen";
    const flags = [
      [outcome === "won" && "level won", "good"],
      [outcome === "lost" && "level lost", "bad"],
      [position.surprise && "surprise", "doubt"],
      [position.wrong && "model wrong", "bad"],
    ];
    byId("flags").replaceChildren(...badges(frame ? [[frame, ""]] : flags));
    const remarks = [
      position.surprise && "A surprise: the model as it was at the time did not predict this step.",
      position.blank && "This winning screen is blank, so it shows nothing about the goal.",
    ];
    byId("remarks").textContent = frame ? "" : remarks.filter(Boolean).join(" ");
  }

  /** The model draws only settled screens, so beside an animation frame there is nothing to compare. */
  compare(position, isSettled) {
    const drawing = this.picture(position.model[0]);
    const screen = this.picture(position.screen);
    const mistakes = drawing.map((colour, at) => isSettled && colour !== UNDRAWN && colour !== screen[at]);
    paint(byId("drawn"), this.data.palette, drawing);
    byId("drawn").classList.toggle("waiting", !isSettled);
    this.trace("wrong", mistakes);
    const wrong = population(mistakes);
    const undrawn = population(drawing.map((colour) => colour === UNDRAWN));
    const faults = [wrong && `${counted(wrong)} wrong`, undrawn && `${counted(undrawn)} undrawn`].filter(Boolean);
    byId("agreement").textContent = isSettled ? faults.join(", ") || "pixel-exact" : "frame not checked";
    byId("agreement").className = wrong ? "bad" : undrawn || !isSettled ? "" : "good";
  }

  explain(position) {
    const names = position.by ?? [];
    const entries = explanations(names, this.sentences);
    if (!position.step) entries.push(element("li", "Nothing yet: the model reads this screen to find its objects."));
    else if (position.action[0] === RESET) entries.unshift(element("li", "A reset goes back to the start of the level."));
    else if (!entries.length) entries.push(element("li", "No rule applies, so the model’s state stays as it is."));
    if (position.reread) entries.unshift(element("li", "The model’s state is now read again from the game’s screen, and the next step starts from that."));
    if (position.wrong) entries.unshift(element("li", `Not explained: ${position.wrong}.`, { className: "bad" }));
    byId("explained").replaceChildren(...entries);
    for (const part of document.querySelectorAll(".part.now")) part.classList.remove("now");
    for (const name of names) byId(`part-${name}`)?.classList.add("now");
  }

  /** For each drawn pixel, the label of the field that changes it and the fewest others when it is emptied. */
  traceFields(position) {
    const [board, , state] = position.state.map((row) => this.values[row]);
    const drawing = this.picture(position.model[0]);
    const changes = this.data.emptied.flatMap(([role, field, row, label]) => {
      const emptied = (record, name) => (name === role ? record.with(field, this.values[row]) : record);
      try {
        allowWork();
        const other = (this.functions ??= compiledModel()).draw(emptied(board, "board"), emptied(state, "state"));
        const mask = drawing.map((colour, at) => colour !== UNDRAWN && colour !== other[at]);
        // The state's fields are laid over the board's, and a field with few pixels over one with many.
        return [{ mask, label, order: (role === "state") * PIXELS - population(mask) }];
      } catch (error) {
        if (isTooMuchWork(error)) return [];
        throw error;
      }
    });
    const labels = new Uint8Array(PIXELS);
    for (const { mask, label } of changes.sort((a, b) => a.order - b.order)) mask.forEach((marked, at) => marked && (labels[at] = label));
    return labels;
  }

  labelMaps(position) {
    return [this.picture(position.model[1]), this.fieldsAt(position)];
  }

  /** What to call each pixel of a position. A type outranks a field, and a box outranks what is drawn there. */
  namesAt(position) {
    const { labels } = this.data;
    const [boxes, fields] = this.labelMaps(position);
    const words = labels.map(([, field]) => field.split(".").pop());
    return Array.from(boxes, (box, at) => labels[box][0] || labels[fields[at]][0] || words[box || fields[at]]);
  }

  point(pixel) {
    this.pointer = pixel;
    const words = [];
    let veil = "";
    if (pixel !== null) {
      const names = this.namesAt(this.position);
      const name = names[pixel];
      const fields = this.labelMaps(this.position).map((map) => this.data.labels[map[pixel]][1]);
      words.push(element("b", name || "No object"), element("code", [...new Set(fields)].filter(Boolean).join(", ")));
      words.push(element("span", `(${pixel % SIDE}, ${Math.floor(pixel / SIDE)})`));
      if (name) veil = cover(names.map((other) => other !== name));
    }
    byId("pointed").replaceChildren(...words);
    byId("veil").setAttribute("d", veil);
  }

  /** Beside each type of object, the opening screen that has most of it, with the rest faded. */
  illustrateKinds() {
    const openings = this.data.positions.filter(({ step, play }) => !step && play === 1);
    const canvases = document.querySelectorAll("canvas[data-kind]");
    const named = canvases.length ? openings.map((position) => this.namesAt(position)) : [];
    for (const canvas of canvases) {
      const masks = named.map((names) => names.map((name) => Number(name === canvas.dataset.kind)));
      const sizes = masks.map(population);
      const best = sizes.indexOf(Math.max(1, ...sizes));
      if (best < 0) continue;
      paint(canvas, this.data.palette, this.picture(openings[best].screen), (at) => (masks[best][at] ? 255 : 56));
      canvas.parentElement.hidden = false;
    }
  }
}
