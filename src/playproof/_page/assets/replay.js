const FRAMES_A_SECOND = 12;

/** Moves along a route: the stops of the winning run or of everything played, and their frames if asked. */
class Player {
  constructor(tape, stage) {
    this.tape = tape;
    this.stage = stage;
    this.canWin = tape.positions.some((stop) => stop.winning);
    this.onlyWinning = this.canWin;
    this.withFrames = false;
    this.timer = null;
    this.setSpeed(5);
    this.layOut(0);
    this.listen();
    this.follow(location.hash);
  }

  get index() {
    return this.route[this.position].index;
  }

  /** Builds the route for the switches as they stand, and goes to the stop `wanted` or the next on it. */
  layOut(wanted) {
    const { positions: stops, frames } = this.tape;
    this.route = stops.flatMap((stop, index) => {
      if (this.onlyWinning && !stop.winning) return [];
      const leading = this.withFrames ? (frames[index] ?? []) : [];
      return [...leading.keys(), null].map((frame) => ({ index, frame, stop }));
    });
    byId("winning").ariaPressed = this.onlyWinning;
    byId("everything").ariaPressed = !this.onlyWinning;
    byId("frames").ariaPressed = this.withFrames;
    byId("position").max = this.route.length - 1;
    this.markTimeline();
    const found = this.route.findIndex(({ index, frame }) => index >= wanted && frame === null);
    this.go(found < 0 ? Infinity : found);
  }

  markTimeline() {
    const span = Math.max(1, this.route.length - 1);
    const tests = { reset: (stop) => stop.action?.[0] === 0, surprise: (stop) => stop.surprise, wrong: (stop) => stop.wrong };
    for (const [name, test] of Object.entries(tests)) {
      const ticks = this.route.map(({ stop, frame }, at) => (frame === null && test(stop) ? `M${(1000 * at) / span} 0v10` : ""));
      document.querySelector(`#ticks .${name}`).setAttribute("d", ticks.join(""));
      document.querySelector(`.key .${name}`).hidden = !ticks.some(Boolean);
    }
    this.starts = [...this.route.keys()].filter((at) => {
      const [before, here] = [this.route[at - 1]?.stop, this.route[at].stop];
      return before?.level !== here.level || before.play !== here.play;
    });
    const marks = this.starts.map((at, number) => {
      const mark = element("span", "");
      mark.style.left = `${(100 * at) / span}%`;
      mark.style.right = `${100 - (100 * (this.starts[number + 1] ?? span)) / span}%`;
      return mark;
    });
    byId("level-marks").replaceChildren(...marks);
    const jumps = this.starts.flatMap((at, number) => {
      const { play, level } = this.route[at].stop;
      const button = element("button", level, { onclick: () => this.jump(at) });
      button.ariaLabel = `${play > 1 ? `Play ${play}, level` : "Level"} ${level}`;
      const heading = play > 1 ? `Play ${play}` : "Level";
      return play === this.route[this.starts[number - 1]]?.stop.play ? [button] : [element("span", heading), button];
    });
    byId("jumps").replaceChildren(...jumps);
  }

  go(position) {
    this.position = Math.max(0, Math.min(position, this.route.length - 1));
    const { index, frame } = this.route[this.position];
    this.stage.show(index, frame);
    byId("position").value = this.position;
    byId("position").ariaValueText = byId("place").textContent;
    const level = this.starts.findLastIndex((at) => at <= this.position);
    byId("jumps").querySelectorAll("button").forEach((button, at) => (button.ariaCurrent = at === level));
    [...byId("level-marks").children].forEach((mark, at) => mark.classList.toggle("now", at === level));
  }

  jump(position) {
    this.pause();
    this.go(position);
  }

  setSpeed(speed) {
    this.speed = speed;
    for (const button of document.querySelectorAll("[data-speed]")) button.ariaPressed = +button.dataset.speed === speed;
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    byId("play").textContent = "Play";
    byId("commentary").ariaLive = "polite";
  }

  togglePlay() {
    if (this.timer !== null) return this.pause();
    if (this.position === this.route.length - 1) this.go(0);
    byId("play").textContent = "Pause";
    byId("commentary").ariaLive = "off";
    this.wait();
  }

  wait() {
    const rate = this.route[this.position].frame === null ? this.speed : FRAMES_A_SECOND;
    this.timer = setTimeout(() => {
      if (this.position + 2 < this.route.length) this.wait();
      else this.pause();
      this.go(this.position + 1);
    }, 1000 / rate);
  }

  /** Goes where an address such as #step-12, #level-3, #play-2-step-5 or #part-a_rule says. */
  follow(hash) {
    const found = /^#(?:play-(\d+)-)?(step|level)-(\d+)$/.exec(hash);
    if (!found) {
      const part = hash.startsWith("#part-") && byId(hash.slice(1));
      for (const fold of part ? [part.closest("details"), part.querySelector("details")] : []) if (fold) fold.open = true;
      return;
    }
    const [, play, unit, number] = found;
    const wanted = this.tape.positions.findIndex(
      (stop) => (play ? stop.play === +play : unit === "level" || stop.play === 1) && (stop[unit] ?? 0) === +number,
    );
    if (wanted < 0) return;
    this.pause();
    this.onlyWinning &&= Boolean(this.tape.positions[wanted].winning);
    this.layOut(wanted);
    byId("player").focus({ preventScroll: true });
    if (!this.isOnScreen(0.8)) byId("player").scrollIntoView();
  }

  isOnScreen(share) {
    const { top, bottom, height } = byId("player").getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0) >= share * Math.min(height, innerHeight);
  }

  listen() {
    const rerouted = (change) => () => {
      Object.assign(this, change());
      this.layOut(this.index);
    };
    const actions = {
      first: () => this.jump(0),
      back: () => this.jump(this.position - 1),
      play: () => this.togglePlay(),
      forward: () => this.jump(this.position + 1),
      last: () => this.jump(Infinity),
      winning: rerouted(() => ({ onlyWinning: true })),
      everything: rerouted(() => ({ onlyWinning: false })),
      frames: rerouted(() => ({ withFrames: !this.withFrames })),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    for (const button of document.querySelectorAll("[data-speed]")) button.onclick = () => this.setSpeed(+button.dataset.speed);
    byId("winning").disabled = !this.canWin;
    byId("frames").disabled = !Object.keys(this.tape.frames).length;
    byId("position").oninput = (event) => this.jump(+event.target.value);
    addEventListener("hashchange", () => this.follow(location.hash));
    addEventListener("click", (event) => {
      // A link to the present address fires no hashchange.
      if (event.target.closest("a")?.hash === location.hash) this.follow(location.hash);
      // After a click with the mouse, Space should play, and not press that button again.
      if (event.detail && event.target.closest("#player button")) byId("player").focus({ preventScroll: true });
    });
    addEventListener("keydown", (event) => {
      const action = { ArrowLeft: actions.back, ArrowRight: actions.forward, " ": actions.play }[event.key];
      const pressesControl = event.key === " " && event.target.closest("button, summary");
      if (!action || pressesControl || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      if (!this.isOnScreen(0.25)) return;
      event.preventDefault();
      action();
    });
  }
}

(async () => {
  const tape = JSON.parse(byId("data").textContent);
  if (tape.positions.length) new Player(tape, new Stage(tape, await openAlbum(tape.pictures)));
  byId("player").dataset.ready = "";
})();
