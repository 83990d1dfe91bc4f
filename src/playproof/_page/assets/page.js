const QUICK_WRITES = 50;
const WRITES_WINDOW = 30_000;

/** Keeps the address in step. A stretch of steps is one entry in the browser's history, and so is a jump. */
class Address {
  constructor() {
    this.writes = [];
  }

  /** The browser itself went somewhere. */
  arrived() {
    clearTimeout(this.timer);
    this.timer = null;
    this.isStepping = false;
  }

  jump(place) {
    if (this.timer) this.write();
    this.place = place;
    this.arrived();
    this.write();
    this.arrived();
  }

  /** Browsers ignore a page that changes its address too often, so a long stretch writes once a second. */
  follow(place) {
    this.place = place;
    this.writes = this.writes.filter((time) => time > Date.now() - WRITES_WINDOW);
    if (this.writes.length < QUICK_WRITES) this.write();
    else this.timer ??= setTimeout(() => this.write(), 1000);
  }

  write() {
    clearTimeout(this.timer);
    this.timer = null;
    if (location.hash === `#${this.place}`) return;
    history[this.isStepping ? "replaceState" : "pushState"](null, "", `#${this.place}`);
    this.isStepping = true;
    this.writes.push(Date.now());
  }
}

/** Shows the replay or the playable model, as the address says, and gives it the keys. */
class RunPage {
  constructor(data, picture, values) {
    this.data = data;
    this.address = new Address();
    this.replay = new Replay(data, new ReplayView(data, picture, values), this.address);
    this.game = values && new ModelGame(data, values, this.address);
    this.replay.open(0);
    this.active = this.replay;
    this.listen();
    this.follow();
  }

  activate(mode) {
    this.active.pause();
    this.active = mode;
    if (!this.game) return;
    for (const [each, tab] of [[this.replay, "watch"], [this.game, "try"]]) {
      each.panel.hidden = each !== mode;
      setState(`${tab}-tab`, "pressed", each === mode);
    }
  }

  /** Goes where the address says: #step-12, #play-2-level-3, #try-step-12, #try-scene-1, #part-a_rule. */
  follow() {
    this.address.arrived();
    const place = location.hash.slice(1);
    const found = /^(try-)?(?:play-(\d+)-)?(step|level|scene)-(\d+)$/.exec(place);
    if (found) {
      const [, tries, play, unit, number] = found;
      if (this.open(tries && this.game, +play, unit, +number)) this.reveal();
    } else if (!place) {
      this.activate(this.replay);
      this.replay.open(0);
    } else if (byId(place)) {
      if (place === "replay") this.activate(this.replay);
      const part = byId(place);
      for (const fold of [part.closest("details"), part.matches(".part") && part.querySelector("details")]) if (fold) fold.open = true;
      part.scrollIntoView();
    }
  }

  /** False if the run has no such place. */
  open(tries, play, unit, number) {
    const { positions, starts } = this.data;
    const isWanted = (each) => (play ? each.play === play : unit === "level" || each.play === 1) && (each[unit] ?? 0) === number;
    const at = unit === "scene" ? -1 : positions.findIndex(isWanted);
    const start = tries && (at < 0 ? starts.find((each) => unit === "scene" && each.scene === number) : this.game.levelStart(positions[at].level));
    if (!start && at < 0) return false;
    this.activate(start ? this.game : this.replay);
    if (!start) this.replay.open(at);
    // Coming back from a rule's code must not lose the game in progress.
    else if (`#${this.game.place}` !== location.hash) this.game.open(start, at < 0 ? null : at);
    return true;
  }

  reveal() {
    this.active.panel.focus({ preventScroll: true });
    if (!isInView(byId("stage"), 0.95)) byId("stage").scrollIntoView();
  }

  /** With `number`, from that position of the replay. Otherwise the game in progress, or this level's start. */
  tryModel(number) {
    const start = this.game.levelStart(this.data.positions[this.replay.number].level);
    this.activate(this.game);
    if (number !== undefined || !(this.game.turns?.length > 1)) this.game.open(start, number);
    this.address.jump(this.game.place);
    this.reveal();
  }

  watch() {
    this.activate(this.replay);
    this.replay.jump(this.replay.place);
    this.reveal();
  }

  listen() {
    if (this.game) {
      byId("watch-tab").onclick = () => this.watch();
      byId("try-tab").onclick = () => this.tryModel();
      byId("take-over").onclick = () => this.tryModel(this.replay.number);
    }
    addEventListener("hashchange", () => this.follow());
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("click", (event) => {
      // A link to the present address fires no hashchange.
      if (location.hash && event.target.closest("a")?.getAttribute("href") === location.hash) this.follow();
      // After a click with the mouse, Space should not press that button again.
      if (event.detail && event.target.closest("#stage button")) this.active.panel.focus({ preventScroll: true });
    });
  }

  /** A key goes to the focused control, or to the panel, or to the browser, and never to two of them. */
  onKey(event) {
    const { panel } = this.active;
    const control = event.target.closest({ " ": "button, summary", Enter: "a, button, summary" }[event.key] ?? "pre");
    if (control || event.altKey || event.ctrlKey || event.metaKey) return;
    const action = this.active.keyAction(event);
    if (!action || !isInView(panel, 0.25)) return;
    event.preventDefault();
    action();
  }
}

(async () => {
  const data = JSON.parse(byId("data").textContent);
  if (data.positions.length) {
    const rows = data.values && JSON.parse(new TextDecoder().decode(await inflate(data.values)));
    new RunPage(data, await readPictures(data.pictures), rows && readValues(rows));
  }
  byId("player").dataset.ready = "";
})();
