// The actions worth trying in a state, in the order of `Moves` in _plan/moves.py.
// An action is its id, x, y and target.

enum { CLICK = 6, LAST_KEY = 7, NO_TARGET = -1 };

static inline bool box_holds(Machine *m, const Box *box, num x, num y) {
    return box->f0 <= x && x < add(m, box->f0, box->f2) && box->f1 <= y && y < add(m, box->f1, box->f3);
}

static Box click_at(Machine *m, Boxes targets, num x, num y) {
    burn(m, targets.size);
    for (num i = 0; i < targets.size; i++)
        if (box_holds(m, &targets.items[i], x, y)) return (Box){CLICK, x, y, i};
    return (Box){CLICK, x, y, NO_TARGET};
}

// Marks a box's pixels as covered, a word for each row, and gives a click on the first that was not.
static Box cover(Machine *m, uint64_t *covered, const Box *box, num target) {
    num left = clamp(box->f0, 0, SIDE), right = clamp(add(m, box->f0, box->f2), 0, SIDE);
    Box first = {};
    if (left >= right) return first;
    uint64_t columns = ~0ull >> (SIDE - (right - left)) << left;
    for (num y = most(box->f1, 0), bottom = least(add(m, box->f1, box->f3), SIDE); y < bottom; y++) {
        uint64_t open = columns & ~covered[y];
        if (open && !first.f0) first = (Box){CLICK, __builtin_ctzll(open), y, target};
        covered[y] |= columns;
    }
    return first;
}

static void insert_by_row(Machine *m, Boxes_Growing *clicks, Box click) {
    Box *at = Boxes_append(m, clicks);
    for (; at > clicks->items && (at[-1].f2 > click.f2 || (at[-1].f2 == click.f2 && at[-1].f3 > click.f3)); at--)
        *at = at[-1];
    *at = click;
}

// The centre of each target comes first. Then comes one click for each target whose centre is hidden and
// one that misses them all or, if the rules read coordinates, every other pixel.
static void add_clicks(Machine *m, Boxes_Growing *moves, Boxes targets) {
    uint64_t covered[SIDE] = {}, centres[SIDE] = {};
    Boxes_Growing others = Boxes_reserve(m, 4);
    burn(m, targets.size);
    for (num i = 0; i < targets.size; i++) {
        const Box *box = &targets.items[i];
        num x = add(m, box->f0, box->f2 >> 1), y = add(m, box->f1, box->f3 >> 1);
        bool shows = (uint64_t)x < SIDE && (uint64_t)y < SIDE && box->f2 > 0 && box->f3 > 0 && !(covered[y] >> x & 1);
        Box first = cover(m, covered, box, i);
        if (shows) *Boxes_append(m, moves) = (Box){CLICK, x, y, i}, centres[y] |= 1ull << x;
        else if (first.f0) insert_by_row(m, &others, first);
    }
    if (BY_TARGET) {
        for (num y = 0; y < SIDE; y++) {
            if (!~covered[y]) continue;
            insert_by_row(m, &others, (Box){CLICK, __builtin_ctzll(~covered[y]), y, NO_TARGET});
            break;
        }
        for (num i = 0; i < others.size; i++) *Boxes_append(m, moves) = others.items[i];
        return;
    }
    for (num y = 0; y < SIDE; y++)
        for (num x = 0; x < SIDE; x++)
            if (!(centres[y] >> x & 1)) *Boxes_append(m, moves) = click_at(m, targets, x, y);
}

INLINE bool is_offered(num id) { return 1 <= id && id <= LAST_KEY && OFFERED >> id & 1; }

static Boxes moves_in(Machine *m, const State *state) {
    Boxes_Growing moves = Boxes_reserve(m, 32);
    Boxes targets = is_offered(CLICK) ? model_targets(m, state) : (Boxes){};
    if (STEERED) {
        Boxes candidates = model_candidates(m, state);
        for (const Box *move = candidates.items; move < candidates.items + candidates.size; move++) {
            if (!is_offered(move->f0)) continue;
            if (move->f0 != CLICK) *Boxes_append(m, &moves) = (Box){move->f0, 0, 0, NO_TARGET};
            else if ((uint64_t)move->f1 < SIDE && (uint64_t)move->f2 < SIDE)
                *Boxes_append(m, &moves) = click_at(m, targets, move->f1, move->f2);
        }
    } else {
        for (num id = 1; id <= LAST_KEY; id++)
            if (id != CLICK && is_offered(id)) *Boxes_append(m, &moves) = (Box){id, 0, 0, NO_TARGET};
        if (is_offered(CLICK)) add_clicks(m, &moves, targets);
    }
    return (Boxes){moves.items, moves.size};
}
