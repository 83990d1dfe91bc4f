const RESET = 0;
const CLICK = 6;

/** Steps, draws and judges the states of one level, as `Model` does in Python. An action is [id, x, y]. */
class LevelModel {
  constructor(functions, board, fresh) {
    this.functions = functions;
    this.board = board;
    this.fresh = fresh;
  }

  call(role, ...rest) {
    allowWork();
    return this.functions[role]?.(this.board, ...rest);
  }

  draw(state) {
    return this.call("draw", state);
  }

  targets(state) {
    return this.call("targets", state) ?? [];
  }

  outcome(state) {
    return this.call("wins", state) ? "won" : this.call("loses", state) ? "lost" : "playing";
  }

  /** The action as the rules see it. */
  aim(state, [id, x, y]) {
    return id === CLICK ? [id, x, y, targetAt(this.targets(state), x, y)] : [id, 0, 0, -1];
  }

  /** The rules alone, whatever the outcome so far. The names of those that fire are added to `fired`. */
  apply(state, aimed, fired) {
    allowWork();
    for (const rule of this.functions.rules) {
      if (!rule.guard(this.board, state, aimed)) continue;
      fired?.push(...(rule.ticks ? this.ticked(rule, state, aimed) : rule.written.map(({ name }) => name)));
      state = rule.body(this.board, state, aimed);
    }
    return state;
  }

  /** The names of the tick rules that fire within their loop, once for each tick. */
  *ticked({ ticks, written }, start, aimed) {
    let state = this.withoutHistory(start);
    for (let tick = 0, before = null; tick < ticks && !same(state, before); tick++) {
      before = state;
      for (const { name, guard, body } of written) {
        if (!guard(this.board, state, aimed)) continue;
        state = body(this.board, state, aimed);
        yield name;
      }
    }
  }

  /** The state with nothing for the game's own undo to take back. */
  withoutHistory(state) {
    return this.functions.undoKey === null ? state : state.with(-1, []);
  }

  /** A win is final, and only a reset undoes a loss. */
  step(state, action, fired) {
    const outcome = this.outcome(state);
    if (action[0] === RESET && outcome !== "won") return this.call("enter", this.fresh, state) ?? this.fresh;
    return outcome === "playing" ? this.apply(state, this.aim(state, action), fired) : state;
  }
}

function targetAt(boxes, x, y) {
  return boxes.findIndex(([left, top, width, height]) => left <= x && x < add(left, width) && top <= y && y < add(top, height));
}

/** One click for each way that the rules can see a click, the middles of the targets first. */
function distinctClicks(boxes, byTarget) {
  const middles = boxes.map(([x, y, width, height]) => [add(x, quotient(width, 2)), add(y, quotient(height, 2))]);
  const everywhere = Array.from({ length: PIXELS }, (_, at) => [at % SIDE, Math.floor(at / SIDE)]);
  const clicks = new Map();
  for (const [x, y] of [...middles.filter((point) => point.every((edge) => 0 <= edge && edge < SIDE)), ...everywhere]) {
    const target = targetAt(boxes, x, y);
    const key = byTarget ? target : y * SIDE + x;
    if (!clicks.has(key)) clicks.set(key, [CLICK, x, y, target]);
  }
  return [...clicks.values()];
}
