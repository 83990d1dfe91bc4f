const DIRECTIONS = { 1: [0, -1], 2: [0, 1], 3: [-1, 0], 4: [1, 0] };
const ACTION_KEYS = { arrowup: 1, w: 1, arrowdown: 2, s: 2, arrowleft: 3, a: 3, arrowright: 4, d: 4, " ": 5, 1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 7: 7 };
const SWIPE_PIXELS = 24;

/** Turns keys, the mouse and touch into a game's actions. With keys, a cursor stands in for the mouse. */
class GameControls {
  constructor(game) {
    this.game = game;
    this.offered = [];
    this.cursor = null;
    for (const button of this.buttons) button.onclick = () => this.press(+button.dataset.action);
    const screen = byId("play-screen");
    screen.onpointerdown = (event) => (this.touched = event.isPrimary && event.button === 0 ? event : null);
    screen.onpointerup = (event) => this.release(event, screen);
    // Chromium takes a swipe for a fling, and would spend the next tap on stopping it.
    screen.addEventListener("touchmove", (event) => this.hasArrows && event.preventDefault(), { passive: false });
  }

  get buttons() {
    return document.querySelectorAll("[data-action]");
  }

  get hasArrows() {
    return this.offered.some((id) => id in DIRECTIONS);
  }

  get instructions() {
    const keys = this.hasArrows ? "Move with the arrow keys, the buttons or a swipe." : this.offered.some((id) => id !== CLICK) && "The buttons are the game’s keys.";
    return [this.offered.includes(CLICK) && "Click or tap the screen.", keys].filter(Boolean).join(" ");
  }

  offer(ids) {
    this.offered = ids;
    this.aimAt(null);
    for (const button of this.buttons) button.hidden = !ids.includes(+button.dataset.action);
    byId("play-screen").classList.toggle("swipes", this.hasArrows);
    byId("play-screen").classList.toggle("clicks", ids.includes(CLICK));
  }

  /** Lights up the control for an action, or none. */
  suggest(action) {
    for (const button of this.buttons) button.classList.toggle("suggested", +button.dataset.action === action?.[0]);
    placeMark("suggested-click", action?.[0] === CLICK ? action.slice(1) : null);
  }

  press(id, x = 0, y = 0) {
    if (this.offered.includes(id)) this.game.act([id, x, y]);
  }

  release(event, screen) {
    const start = this.touched;
    this.touched = null;
    if (start?.pointerId !== event.pointerId) return;
    const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
    this.aimAt(null);
    if (Math.hypot(dx, dy) < SWIPE_PIXELS) this.press(CLICK, ...pixelUnder(start, screen));
    else if (Math.abs(dx) > Math.abs(dy)) this.press(dx < 0 ? 3 : 4);
    else this.press(dy < 0 ? 1 : 2);
  }

  /** What a key does, if anything. */
  keyAction(event) {
    const key = event.key.toLowerCase();
    const id = ACTION_KEYS[key];
    if (this.offered.includes(CLICK)) {
      if (id in DIRECTIONS && (event.shiftKey || !this.hasArrows)) return () => this.moveCursor(...DIRECTIONS[id]);
      if (key === "enter" && this.cursor) return () => this.press(CLICK, ...this.cursor);
    }
    if (id) return () => this.press(id);
    return { z: () => this.game.undo(), r: () => this.game.reset(), h: () => this.game.hint(), n: () => this.game.next() }[key];
  }

  aimAt(point) {
    this.cursor = point;
    placeMark("cursor", point);
  }

  /** To the nearest place that way where a click is a different one. The first press only shows the cursor. */
  moveCursor(dx, dy) {
    const places = this.game.clickPlaces();
    if (!this.cursor) return this.aimAt(places[0]);
    const [x, y] = this.cursor;
    const ahead = ([px, py]) => (px - x) * dx + (py - y) * dy;
    const cost = ([px, py]) => ahead([px, py]) + 3 * Math.abs((px - x) * dy + (py - y) * dx);
    const [best] = places.filter((place) => ahead(place) > 0).sort((a, b) => cost(a) - cost(b));
    this.aimAt(best ?? this.cursor);
  }
}
