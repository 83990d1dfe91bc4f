/* The search behind a hint. It runs in a worker, so the page stays responsive. */

const MOST_STATES = 600_000;
const MOST_CLICK_LISTS = 200;
const MOST_LANDMARKS = 12;
const SHORTENING_MILLISECONDS = 700;
const STRETCHES = [64, 32, 16, 8, 6, 4, 3, 2, 1];

/** Short text that is equal for equal values, and only for those. */
class StateKeys {
  constructor() {
    this.numbers = new Map();
    this.known = new WeakMap();
  }

  /** `fields` are the positions that count, or null for all. */
  of(state, fields) {
    return (fields ? fields.map((at) => state[at]) : state).map((value) => this.token(value)).join();
  }

  token(value) {
    if (typeof value !== "object" || value === null) return String(value);
    if (!this.known.has(value)) {
      const text = Array.isArray(value) ? this.of(value) : `picture ${String.fromCharCode.apply(null, value)}`;
      if (!this.numbers.has(text)) this.numbers.set(text, `#${this.numbers.size}`);
      this.known.set(value, this.numbers.get(text));
    }
    return this.known.get(value);
  }
}

/** A rough count of the differences between two values of one type. */
function distance(a, b) {
  if (a === b) return 0;
  if (typeof a !== "object" || !a || !b) return 1;
  let total = Math.abs(a.length - b.length);
  for (let at = Math.min(a.length, b.length); at--; ) total += distance(a[at], b[at]);
  return total;
}

/** The fields that are no counter or history: nothing that moves one way on most steps of the known wins. */
function placeFields(start, trails) {
  return [...start.keys()].filter((field) => {
    const size = (state) => (Array.isArray(state[field]) ? state[field].length : state[field]);
    const signs = trails.flatMap((states) => states.slice(1).map((state, at) => (size(state) > size(states[at])) - (size(state) < size(states[at]))));
    return (signs.includes(1) && signs.includes(-1)) || 2 * signs.filter(Boolean).length <= signs.length;
  });
}

/** Known wins only steer it: each win that it gives was played through in the model. */
class HintSearch {
  /** `wins` are known wins of the level, each a state and the actions from there. */
  constructor(model, { state, offered, byTarget, wins }) {
    Object.assign(this, { model, start: state, byTarget, keys: new StateKeys(), clickLists: new Map() });
    this.presses = offered.filter((id) => ![CLICK, RESET, model.functions.undoKey].includes(id)).map((id) => [id, 0, 0, -1]);
    this.canClick = offered.includes(CLICK);
    const trails = wins.map(({ state, actions }) => [state, ...actions.map((action) => (state = model.step(state, action)))].map((each) => model.withoutHistory(each)));
    this.fields = placeFields(state, trails);
    this.endings = new Map();
    trails.forEach((states, number) => states.forEach((each, at) => this.noteEnding(each, wins[number].actions.slice(at))));
    const spacing = Math.ceil(trails.flat().length / MOST_LANDMARKS);
    this.landmarks = trails.flatMap((states) => states.filter((_, at) => (states.length - 1 - at) % spacing === 0));
  }

  noteEnding(state, actions) {
    const key = this.keys.of(state, this.fields);
    if (!(this.endings.get(key)?.length <= actions.length)) this.endings.set(key, actions);
  }

  /** The verdict is "win", with its actions, "none" if every state was seen, or "unknown". */
  run(seconds) {
    const began = performance.now();
    const by = (share) => began + 1000 * seconds * share;
    const goals = this.landmarks.filter((state) => this.model.outcome(state) === "won");
    const passes = [
      [null, [], by(0.1)],
      [this.fields, goals, by(0.25)],
      [this.fields, this.landmarks, by(0.4)],
      [this.fields, [], by(0.7)],
      [null, [], by(1)],
    ];
    for (const [fields, landmarks, deadline] of passes) {
      const result = this.explore(fields, landmarks, deadline);
      // States that differ only in a counter were merged, so such a pass may have missed a win.
      if (result.verdict === "none" && !fields) return result;
      if (result.verdict === "win") return { verdict: "win", actions: this.shortened(result.actions, Math.min(by(1), performance.now() + SHORTENING_MILLISECONDS)) };
    }
    return { verdict: "unknown" };
  }

  /** Breadth first, or nearest to a landmark first. States that agree on `fields` count as one. */
  explore(fields, landmarks, deadline) {
    const root = { state: this.model.withoutHistory(this.start) };
    const seen = new Set([this.keys.of(root.state, fields)]);
    const queue = new BucketQueue();
    if (this.model.outcome(root.state) !== "lost") queue.push(0, root);
    for (let node; (node = queue.pop()); ) {
      const actions = this.winThrough(node);
      if (actions) return { verdict: "win", actions };
      for (const move of this.moves(node.state)) {
        if (seen.size > MOST_STATES || performance.now() > deadline) return { verdict: "unknown" };
        const child = { state: this.model.withoutHistory(this.model.apply(node.state, move)), move, parent: node };
        const key = this.keys.of(child.state, fields);
        if (seen.has(key)) continue;
        seen.add(key);
        const outcome = this.model.outcome(child.state);
        if (outcome === "won") return { verdict: "win", actions: pathTo(child) };
        if (outcome === "playing") queue.push(this.nearness(child.state, landmarks), child);
      }
    }
    return { verdict: "none", states: seen.size };
  }

  nearness(state, landmarks) {
    const apart = (other) => this.fields.reduce((total, at) => total + distance(state[at], other[at]), 0);
    return landmarks.length ? Math.min(...landmarks.map(apart)) : 0;
  }

  /** The way to a node, and then the rest of a known win that passed through a state like it, if that wins. */
  winThrough(node) {
    const ending = this.endings.get(this.keys.of(node.state, this.fields));
    return ending ? this.winning(this.start, [...pathTo(node), ...ending]) : null;
  }

  /** The actions up to the one that wins, or null if none does. */
  winning(state, actions) {
    const last = actions.findIndex((action) => this.model.outcome((state = this.model.step(state, action))) === "won");
    return last < 0 ? null : actions.slice(0, last + 1);
  }

  /** A recorded win has its player's experiments in it, so each stretch that the win can do without is dropped. */
  shortened(actions, deadline) {
    for (const length of STRETCHES) {
      for (let at = 0, state = this.start; at + length < actions.length && performance.now() < deadline; ) {
        const rest = this.winning(state, actions.slice(at + length));
        if (rest) actions = [...actions.slice(0, at), ...rest];
        else state = this.model.step(state, actions[at++]);
      }
    }
    return actions;
  }

  moves(state) {
    if (!this.canClick) return this.presses;
    const boxes = this.model.targets(state);
    const key = this.keys.token(boxes);
    if (this.clickLists.size > MOST_CLICK_LISTS) this.clickLists.clear();
    if (!this.clickLists.has(key)) this.clickLists.set(key, [...this.presses, ...distinctClicks(boxes, this.byTarget)]);
    return this.clickLists.get(key);
  }
}

/** The lowest rank first, and within a rank the oldest. */
class BucketQueue {
  constructor() {
    this.buckets = [];
  }

  push(rank, node) {
    (this.buckets[rank] ??= { nodes: [], next: 0 }).nodes.push(node);
  }

  pop() {
    const bucket = this.buckets.find((each) => each && each.next < each.nodes.length);
    return bucket?.nodes[bucket.next++];
  }
}

function pathTo(node) {
  const actions = [];
  for (; node.parent; node = node.parent) actions.push(node.move.slice(0, 3));
  return actions.reverse();
}

/** `question` has the level's `board` and `fresh`, the `seconds` allowed, and what `HintSearch` takes. */
function answerHint(question) {
  return new HintSearch(new LevelModel(compiledModel(), question.board, question.fresh), question).run(question.seconds);
}
