/** The visitor plays the model. `turns` holds each state so far, with the action and rules that led to it. */
class ModelGame {
  constructor(data, values, address) {
    Object.assign(this, { data, values, address, panel: byId("game"), sentences: new Map(data.sentences) });
    this.hints = new HintWorker();
    this.controls = new GameControls(this);
    for (const name of ["undo", "reset", "hint", "next"]) byId(name).onclick = () => this[name]();
    byId("take-hint").onclick = () => this.act(this.advice.actions[0]);
    const buttons = data.starts.flatMap((start, at) => {
      const button = element("button", start.scene || start.level, { onclick: () => this.jump(start) });
      button.setAttribute("aria-label", startName(start));
      const isFirst = !at || (start.scene && !data.starts[at - 1].scene);
      return isFirst ? [element("span", start.scene ? "Scene" : "Level"), button] : [button];
    });
    byId("starts").replaceChildren(...buttons);
  }

  get state() {
    return this.turns.at(-1).state;
  }

  levelStart(level) {
    return this.data.starts.find((start) => !start.scene && start.level === level);
  }

  /** Begins at a start, or at the position with this `number` in the replay of its level. */
  open(start, number = null) {
    const position = this.data.positions[number];
    const [board, fresh, state] = (position ?? start).state.map((row) => this.values[row]);
    this.start = start;
    this.origin = position?.step ? position : null;
    this.place = `try-${position ? addressOf(position) : startAddress(start)}`;
    this.recordedMoves = position ? number - this.data.positions.findLastIndex((each, at) => at <= number && !each.action?.[0]) : 0;
    this.turns = [{ state }];
    this.controls.offer(start.offered);
    this.describeStart();
    this.guarded(() => {
      allowWork();
      this.model = new LevelModel((this.functions ??= compiledModel()), board, fresh);
      this.show(null);
    });
  }

  jump(start) {
    this.open(start);
    this.address.jump(this.place);
  }

  act(action) {
    this.guarded(() => {
      if (this.model.outcome(this.state) !== "playing") return;
      const fired = [];
      const [suggested, ...rest] = this.advice?.actions ?? [];
      const state = this.model.step(this.state, action, fired);
      const followed = suggested && rest.length && same(state, this.model.step(this.state, suggested));
      this.turns.push({ state, action, fired });
      this.show(followed ? { verdict: "win", actions: rest } : null);
    });
  }

  undo() {
    if (this.turns.length > 1) this.turns.pop();
    this.guarded(() => this.show(null));
  }

  reset() {
    this.jump(this.start);
  }

  next() {
    if (!byId("next").hidden) this.jump(this.levelStart(this.start.level + 1));
  }

  /** A second press stops the search. */
  hint() {
    if (byId("hint").disabled) return;
    if (this.hints.isBusy) return this.advise(null);
    if (this.start.unwinnable && !this.origin) return this.advise({ verdict: "none", proved: true });
    this.advise({ verdict: "searching" });
    const { board, fresh } = this.model;
    const wins = this.start.wins.map(({ state, actions }) => ({ state: this.values[state], actions }));
    const question = { board, fresh, state: this.state, offered: this.start.offered, byTarget: this.data.byTarget, wins };
    this.hints.ask(question, (answer) => this.advise(answer));
  }

  pause() {
    if (this.hints.isBusy) this.advise(null);
  }

  keyAction(event) {
    return this.controls.keyAction(event);
  }

  clickPlaces() {
    const clicks = distinctClicks(this.model.targets(this.state), this.data.byTarget);
    return clicks.map(([, x, y]) => [x, y]);
  }

  /** A model that runs away in some state costs that move, and nothing more. */
  guarded(work) {
    try {
      work();
    } catch (error) {
      if (!isTooMuchWork(error)) throw error;
      byId("undo").disabled = this.turns.length < 2;
      byId("advice").textContent = "Here the model needs too much work for a browser. Undo, or try another move.";
    }
  }

  describeStart() {
    const { start, origin } = this;
    const from = origin ? `, from ${origin.play > 1 ? `play ${origin.play}, ` : ""}step ${counted(origin.step)}` : "";
    byId("start-name").textContent = `${startName(start)}${start.scene ? `, made from level ${start.level}` : from}`;
    byId("starts").querySelectorAll("button").forEach((button, at) => button.setAttribute("aria-current", this.data.starts[at] === start));
    for (const grade of document.querySelectorAll("[data-grade-of]")) grade.hidden = +grade.dataset.gradeOf !== start.level;
    const human = start.scene ? null : this.data.humans[start.level];
    const fewest = start.minimum ?? start.searched;
    byId("minimum").textContent = start.unwinnable ? "no win" : fewest === null ? "unknown" : counted(fewest);
    byId("minimum-kind").textContent = start.minimum === null && start.searched ? "shortest by search" : "fewest, proved";
    byId("human").textContent = human ? counted(human) : "none";
    byId("ending").hidden = true;
  }

  show(advice) {
    const outcome = this.model.outcome(this.state);
    const moves = this.recordedMoves + this.turns.length - 1;
    paint(byId("played"), this.data.palette, this.model.draw(this.state));
    byId("moves").textContent = counted(moves);
    byId("undo").disabled = this.turns.length < 2;
    byId("hint").disabled = outcome === "won";
    byId("next").hidden = outcome !== "won" || this.start.scene > 0 || !this.levelStart(this.start.level + 1);
    byId("ending").hidden = outcome === "playing";
    byId("ending").dataset.outcome = outcome;
    const fewest = moves === this.start.minimum ? ", the fewest possible" : "";
    byId("outcome").textContent = { won: `Won in ${plural(moves, "move")}${fewest}`, lost: "Lost. Undo or reset" }[outcome] ?? "";
    this.explain(outcome);
    this.advise(advice);
  }

  explain(outcome) {
    const { action, fired = [] } = this.turns.at(-1);
    const names = [...new Set(fired), this.data.endings[{ won: "goal", lost: "loss" }[outcome]]].filter(Boolean);
    const isOpening = !action && outcome === "playing";
    const entries = explanations(isOpening ? [this.data.endings.goal].filter(Boolean) : names, this.sentences);
    if (isOpening) entries.push(element("li", this.controls.instructions));
    if (action && !fired.length) entries.unshift(element("li", "No rule applies, so nothing changes."));
    if (!action && this.recordedMoves) entries.push(element("li", `The count includes ${plural(this.recordedMoves, "move")} of the replay.`));
    if (!action && this.origin?.reread) entries.push(element("li", "The model was wrong at this step, so this state was read from the game’s screen."));
    byId("move").textContent = action ? actionName(action) : "Your move";
    byId("fired-heading").textContent = isOpening ? "The aim" : "Rules that fired";
    byId("fired").replaceChildren(...entries);
  }

  advise(advice) {
    this.hints.cancel();
    this.advice = advice;
    byId("advice").textContent = advice ? hintText(advice) : "";
    byId("hint").textContent = advice?.verdict === "searching" ? "Stop" : "Hint";
    byId("take-hint").hidden = !advice?.actions;
    this.controls.suggest(advice?.actions?.[0]);
  }
}

const startName = ({ level, scene }) => (scene ? `Scene ${scene}` : `Level ${level}`);
const startAddress = ({ level, scene }) => (scene ? `scene-${scene}` : `level-${level}`);
