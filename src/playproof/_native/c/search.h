// The search loop. Each round takes a batch of nodes from the frontier and cuts it into shares. Threads
// expand the shares, only reading the seen states, and then one thread admits the new nodes in order.
// So the result does not depend on the number of threads.

#include <pthread.h>

enum {
    MOST_THREADS = 4,
    SHARES = 16,
    MOST_BATCH = 1 << 14,
    ROUND_SUCCESSORS = 1 << 15,
    THREADED_SUCCESSORS = 1 << 10,
    BLOCK = 16,     // The successors whose table slots are fetched together.
    RECENT = 1024,  // The new nodes that a share remembers, to drop its own repeats early.
    SCRATCH_BYTES = 64 << 20,
};

// What one share of a batch leads to: each new node, after its estimate.
typedef struct {
    uint64_t *words;
    size_t used, room, nodes;
    num successors;
    int fault;
    uint32_t recent[RECENT];
} Share;

// `Counts` in search.py has the same fields.
typedef struct { num states, successors, depth, nearest, nearest_node, goal_node; } Counts;

typedef struct Search Search;
typedef struct { Machine machine; Search *search; byte *scratch; Boxes fixed_moves; } Worker;

struct Search {
    Counts counts;
    Seen seen;
    Frontier frontier;
    size_t memory, batch_size;
    num expanded;
    int threads, next_share;
    Id batch[MOST_BATCH];
    Share shares[SHARES];
    Worker workers[MOST_THREADS];
};

INLINE Node *node_for(Machine *m, const State *state) {
    Node *node = allocate(m, 1, sizeof(Node));
    Packer out = start_packing(m);
    model_pack(&out, state, node->spent);
    memset(out.at, 0, 8);
    node->key_size = out.at - node->key, node->hash = hash_key(node);
    m->top += 8 * key_words(node->key_size);
    return node;
}

static __attribute__((noinline)) void add_to_share(Worker *worker, Share *share, Node *node, const State *state) {
    Machine *m = &worker->machine;
    uint32_t *recent = &share->recent[node->hash % RECENT];
    if (*recent && stands_for((Node *)(share->words + *recent), node)) return;
    num estimate = model_estimate(m, state);
    node->is_goal = model_goal(m, state), node->is_open = estimate != DEAD_END && !model_is_over(m, state);
    size_t needed = share->used + 1 + node_words(node);
    if (needed > share->room) {
        uint64_t *words = 8 * needed > worker->search->memory / SHARES ? NULL : realloc(share->words, 16 * needed);
        if (!words) fail(m, OUT_OF_MEMORY);
        share->words = words, share->room = 2 * needed;
    }
    share->words[share->used] = estimate, *recent = share->used + 1;
    memcpy(share->words + *recent, node, 8 * node_words(node));
    share->used = needed, share->nodes++;
}

static void expand(Worker *worker, Share *share, Id id) {
    Machine *m = &worker->machine;
    const Seen *seen = &worker->search->seen;
    const Node *parent = node_at(seen, id);
    State state = {}, after[BLOCK];
    m->top = worker->scratch, m->step++;
    model_unpack(&(Unpacker){m, parent->key}, &state, parent->spent);
    Boxes moves = worker->fixed_moves.items ? worker->fixed_moves : moves_in(m, &state);
    if (FIXED_MOVES && !worker->fixed_moves.items) worker->fixed_moves = moves, worker->scratch = m->top;
    byte *scratch = m->top;
    for (num next = 0; next < moves.size; m->top = scratch) {
        Node *nodes[BLOCK];
        int count = 0;
        for (; next < moves.size && count < BLOCK && m->top - scratch < SCRATCH_BYTES / 64; next++) {
            const Box *move = &moves.items[next];
            m->step++, burn(m, 64);
            if (!model_step(m, &state, move, &after[count])) continue;
            Node *node = node_for(m, &after[count]);
            if (stands_for(parent, node)) continue;
            node->parent = id, node->depth = parent->depth + 1, node->move = move->f0 << 12 | move->f1 << 6 | move->f2;
            __builtin_prefetch(&seen->slots[node->hash & seen->mask]);
            nodes[count++] = node;
        }
        for (int i = 0; i < count; i++) __builtin_prefetch(node_at(seen, seen->slots[nodes[i]->hash & seen->mask].node));
        for (int i = 0; i < count; i++)
            if (!is_covered(seen, slot_for(seen, nodes[i]), nodes[i])) add_to_share(worker, share, nodes[i], &after[i]);
    }
    share->successors += moves.size;
}

static void clear_share(Share *share) {
    if (share->used) memset(share->recent, 0, sizeof share->recent);
    share->used = share->nodes = share->successors = share->fault = 0;
}

static __attribute__((noinline)) void expand_share(Worker *worker, int number) {
    Search *search = worker->search;
    for (size_t i = search->batch_size * number / SHARES; i < search->batch_size * (number + 1) / SHARES; i++)
        expand(worker, &search->shares[number], search->batch[i]);
}

static void *work(void *argument) {
    Worker *worker = argument;
    Search *search = worker->search;
    for (volatile int number; (number = __atomic_fetch_add(&search->next_share, 1, __ATOMIC_RELAXED)) < SHARES;) {
        if (_setjmp(worker->machine.escape)) {
            search->shares[number].fault = worker->machine.fault;
            break;
        }
        expand_share(worker, number);
    }
    return NULL;
}

// Grows the table and the heap for a share's nodes, if the cap on memory allows it.
static bool make_room(Search *search, const Share *share) {
    Seen *seen = &search->seen;
    Frontier *frontier = &search->frontier;
    size_t slots = seen->mask + 1, entries = frontier->order == BREADTH ? 0 : frontier->size + share->nodes;
    while (5 * (seen->keys + share->nodes) > 3 * slots) slots *= 2;
    size_t words = seen->used + share->used, old_slots = slots > seen->mask + 1 ? seen->mask + 1 : 0;
    if (words > seen->room || 8 * words + (slots + old_slots) * sizeof(Slot) + entries * sizeof(Entry) > search->memory)
        return false;
    if (entries > frontier->room) {
        Entry *heap = realloc(frontier->heap, (entries + entries / 4) * sizeof(Entry));
        if (!heap) return false;
        frontier->heap = heap, frontier->room = entries + entries / 4;
    }
    return !old_slots || resize_table(seen, slots);
}

static int admit(Search *search, const Share *share) {
    Counts *counts = &search->counts;
    Seen *seen = &search->seen;
    counts->successors += share->successors;
    if (!make_room(search, share)) return OUT_OF_MEMORY;
    for (size_t at = 0, ahead = 0; at < share->used;) {
        for (const Node *later; ahead < share->used && ahead < at + 128; ahead += 1 + node_words(later))
            later = (Node *)(share->words + ahead + 1), __builtin_prefetch(&seen->slots[later->hash & seen->mask]);
        num estimate = share->words[at];
        const Node *node = (Node *)(share->words + at + 1);
        at += 1 + node_words(node);
        Id id = remember(seen, node);
        if (!id) continue;
        counts->states++, counts->depth = most(counts->depth, node->depth);
        if (estimate < counts->nearest) counts->nearest = estimate, counts->nearest_node = id;
        if (node->is_goal) return counts->goal_node = id, FOUND;
        if (node->is_open) enqueue(&search->frontier, node, id, estimate);
    }
    return share->fault;
}

static int run_round(Search *search, num successors_left) {
    num branching = search->expanded ? search->counts.successors / search->expanded + 1 : ROUND_SUCCESSORS;
    num size = least(ROUND_SUCCESSORS, successors_left) / branching;
    // These orders should follow what each expansion finds, so their batches grow only with the search.
    if (search->frontier.order == BEST || search->frontier.order == NOVELTY) size = least(size, search->expanded / 64);
    search->batch_size = take(&search->frontier, &search->seen, search->batch, clamp(size, 1, MOST_BATCH));
    if (!search->batch_size) return search->frontier.dropped ? NARROW : EXHAUSTED;
    search->expanded += search->batch_size, search->next_share = 0;
    for (int i = 0; i < SHARES; i++) clear_share(&search->shares[i]);
    pthread_t helpers[MOST_THREADS];
    int threads = search->batch_size * branching < THREADED_SUCCESSORS ? 1 : least(search->threads, search->batch_size);
    int started = 1;
    while (started < threads && !pthread_create(&helpers[started], NULL, work, &search->workers[started])) started++;
    work(&search->workers[0]);
    for (int i = 1; i < started; i++) pthread_join(helpers[i], NULL);
    int status = PAUSED;
    for (int i = 0; i < SHARES && status == PAUSED; i++) status = admit(search, &search->shares[i]);
    return status;
}

void search_free(Search *search) {
    for (int i = 0; i < SHARES; i++) free(search->shares[i].words);
    for (int i = 0; i < search->threads; i++)
        if (search->workers[i].machine.end) munmap(search->workers[i].machine.end - SCRATCH_BYTES, SCRATCH_BYTES);
    if (search->seen.words) munmap(search->seen.words, 8 * search->seen.room);
    if (search->seen.slots) munmap(search->seen.slots, (search->seen.mask + 1) * sizeof(Slot));
    free(search->frontier.heap), free(search->frontier.atoms), free(search);
}

// Gives NULL if there is no memory even to begin.
Search *search_new(int order, num width, int threads, size_t memory, double wall_seconds, double cpu_seconds) {
    Search *search = calloc(1, sizeof(Search));
    if (!search) return NULL;
    search->counts.nearest = DEAD_END, search->memory = memory, search->threads = clamp(threads, 1, MOST_THREADS);
    search->frontier = (Frontier){.order = order, .cursor = 1, .width = width};
    bool ready = (order != NOVELTY || (search->frontier.atoms = calloc(ATOMS, 4))) && resize_table(&search->seen, 1 << 10);
    for (int i = 0; i < search->threads && ready; i++) {
        Worker *worker = &search->workers[i];
        worker->search = search;
        if ((ready = (worker->scratch = map_pages(SCRATCH_BYTES)))) worker->machine.end = worker->scratch + SCRATCH_BYTES;
        worker->machine.last_wall = clock_seconds(CLOCK_MONOTONIC) + wall_seconds;
        worker->machine.last_cpu = clock_seconds(CLOCK_PROCESS_CPUTIME_ID) + cpu_seconds;
    }
    Seen *seen = &search->seen;
    seen->used = 1, seen->room = least(memory / 8, UINT32_MAX);
    while (ready && !(seen->words = map_pages(8 * seen->room))) ready = seen->room /= 2;
    if (!ready) search_free(search);
    return ready ? search : NULL;
}

int search_start(Search *search, const byte *key, const num *spent) {
    Worker *worker = &search->workers[0];
    Machine *m = &worker->machine;
    State state = {};
    if (_setjmp(m->escape)) return m->fault;
    m->top = worker->scratch, m->step++;
    model_unpack(&(Unpacker){m, key}, &state, spent);
    Node *node = node_for(m, &state);
    node->parent = node->depth = node->move = 0;
    add_to_share(worker, &search->shares[0], node, &state);
    return admit(search, &search->shares[0]);
}

// Pauses past `successors` in all, and after `seconds` so that Python may handle its signals.
int search_run(Search *search, num successors, double seconds) {
    double pause = clock_seconds(CLOCK_MONOTONIC) + seconds;
    int status = PAUSED;
    while (status == PAUSED && search->counts.successors <= successors && clock_seconds(CLOCK_MONOTONIC) < pause)
        status = run_round(search, successors - search->counts.successors);
    return status;
}

const Counts *search_counts(const Search *search) { return &search->counts; }
const Node *search_node(const Search *search, Id id) { return node_at(&search->seen, id); }

// The ids of up to `count` nodes, spread evenly over all.
num search_sample(const Search *search, Id *ids, num count) {
    num taken = 0, stride = search->seen.mask / count / 2 + 1;
    for (size_t i = 0; i <= search->seen.mask && taken < count; i += stride)
        if (search->seen.slots[i].node) ids[taken++] = search->seen.slots[i].node;
    return taken;
}
