const TIMELINE_MARKS = {
  reset: (position) => position.action?.[0] === RESET,
  surprise: (position) => position.surprise,
  lost: (position) => position.outcome === "lost",
  wrong: (position) => position.wrong,
};

/** Moves along a route: the positions of the winning run or of everything played, and their frames if asked. */
class Replay {
  constructor(data, view, address) {
    Object.assign(this, { data, view, address, panel: byId("player"), withFrames: false, timer: null });
    this.setSpeed(5);
    this.listen();
  }

  /** The number of the position on show. */
  get number() {
    return this.route[this.place].number;
  }

  /** Shows a position, on the winning run if it is there. The address is left alone. */
  open(number) {
    this.pause();
    this.onlyWinning = (this.onlyWinning ?? true) && Boolean(this.data.positions[number].winning);
    this.show(this.layOut(number));
  }

  /** Builds the route for the switches as they stand. Gives the place on it of `wanted`, or of the next after. */
  layOut(wanted) {
    const { positions, frames } = this.data;
    this.route = positions.flatMap((position, number) => {
      if (this.onlyWinning && !position.winning) return [];
      const leading = this.withFrames ? (frames[number] ?? []) : [];
      return [...leading.keys(), null].map((frame) => ({ number, frame, position }));
    });
    setState("winning", "pressed", this.onlyWinning);
    setState("everything", "pressed", !this.onlyWinning);
    setState("frames", "pressed", this.withFrames);
    byId("position").max = this.route.length - 1;
    this.markEvents();
    this.markLevels();
    const found = this.route.findIndex(({ number, frame }) => number >= wanted && frame === null);
    return found < 0 ? Infinity : found;
  }

  share(place) {
    return place / Math.max(1, this.route.length - 1);
  }

  markEvents() {
    for (const [name, test] of Object.entries(TIMELINE_MARKS)) {
      const shape = { lost: "m0 5v0", wrong: "v6" }[name] ?? "m0 3v7";
      const ticks = this.route.map(({ position, frame }, at) => (frame === null && test(position) ? `M${1000 * this.share(at)} 0${shape}` : ""));
      document.querySelector(`#ticks .${name}`).setAttribute("d", ticks.join(""));
      document.querySelector(`.key .${name}`).hidden = !ticks.some(Boolean);
    }
  }

  markLevels() {
    this.starts = [...this.route.keys()].filter((at) => {
      const [before, here] = [this.route[at - 1]?.position, this.route[at].position];
      return before?.level !== here.level || before.play !== here.play;
    });
    const marks = this.starts.map((at, order) => {
      const mark = element("span", "");
      mark.style.left = `${100 * this.share(at)}%`;
      mark.style.right = `${100 - 100 * this.share(this.starts[order + 1] ?? this.route.length - 1)}%`;
      return mark;
    });
    byId("level-marks").replaceChildren(...marks);
    const jumps = this.starts.flatMap((at, order) => {
      const { play, level } = this.route[at].position;
      const button = element("button", level, { onclick: () => this.jump(at) });
      button.setAttribute("aria-label", `${play > 1 ? `Play ${play}, level` : "Level"} ${level}`);
      const heading = play > 1 ? `Play ${play}` : "Level";
      return play === this.route[this.starts[order - 1]]?.position.play ? [button] : [element("span", heading), button];
    });
    byId("jumps").replaceChildren(...jumps);
  }

  show(place) {
    this.place = Math.max(0, Math.min(place, this.route.length - 1));
    const { number, frame } = this.route[this.place];
    this.view.show(number, frame);
    byId("position").value = this.place;
    setState("position", "valuetext", byId("place").textContent);
    const level = this.starts.findLastIndex((at) => at <= this.place);
    byId("jumps").querySelectorAll("button").forEach((button, at) => button.setAttribute("aria-current", at === level));
    [...byId("level-marks").children].forEach((mark, at) => mark.classList.toggle("now", at === level));
  }

  go(place) {
    this.show(place);
    this.address.follow(addressOf(this.route[this.place].position));
  }

  step(places) {
    this.pause();
    this.go(this.place + places);
  }

  /** Unlike a step, a jump can be taken back with the browser's Back. */
  jump(place) {
    this.pause();
    this.show(place);
    this.address.jump(addressOf(this.route[this.place].position));
  }

  setSpeed(speed) {
    this.speed = speed;
    for (const button of document.querySelectorAll("[data-speed]")) button.setAttribute("aria-pressed", +button.dataset.speed === speed);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    byId("play").textContent = "Play";
    setState("commentary", "live", "polite");
  }

  togglePlay() {
    if (this.timer !== null) return this.pause();
    if (this.place === this.route.length - 1) this.go(0);
    byId("play").textContent = "Pause";
    setState("commentary", "live", "off");
    this.wait();
  }

  wait() {
    this.timer = setTimeout(() => {
      if (this.place + 2 < this.route.length) this.wait();
      else this.pause();
      this.go(this.place + 1);
    }, 1000 / this.speed);
  }

  /** What a key does, if anything. */
  keyAction(event) {
    if (event.shiftKey) return undefined;
    return { ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1), " ": () => event.repeat || this.togglePlay() }[event.key];
  }

  listen() {
    const reroute = (change) => {
      Object.assign(this, change);
      this.go(this.layOut(this.number));
    };
    const actions = {
      first: () => this.jump(0),
      back: () => this.step(-1),
      play: () => this.togglePlay(),
      forward: () => this.step(1),
      last: () => this.jump(Infinity),
      winning: () => reroute({ onlyWinning: true }),
      everything: () => reroute({ onlyWinning: false }),
      frames: () => reroute({ withFrames: !this.withFrames }),
      outlines: () => setState("outlines", "pressed", !this.panel.classList.toggle("unmarked")),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    for (const button of document.querySelectorAll("[data-speed]")) button.onclick = () => this.setSpeed(+button.dataset.speed);
    byId("winning").disabled = !this.data.positions.some((position) => position.winning);
    byId("frames").disabled = !Object.keys(this.data.frames).length;
    byId("position").oninput = (event) => this.step(event.target.value - this.place);
  }
}
