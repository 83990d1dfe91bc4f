// Which node is expanded next. The orders are those of `Search` in _plan/loop.py.

#include <stdlib.h>

enum { BREADTH, BEST, NOVELTY, BEAM };
enum { ATOMS = 1 << 20 };

typedef struct { num first, second; Id node; } Entry;

typedef struct {
    int order;
    Id cursor;  // Breadth-first needs no queue, since the nodes lie in the order in which they came.
    Entry *heap;
    size_t size, room;
    uint32_t *atoms;
    num width, layer, taken;  // A beam has taken this many nodes at the depth `layer`.
    bool dropped;
} Frontier;

INLINE bool precedes(const Entry *one, const Entry *other) {
    if (one->first != other->first) return one->first < other->first;
    return one->second != other->second ? one->second < other->second : one->node < other->node;
}

// How often the key's rarest byte was met in its place before, among nodes with this estimate.
static num familiarity(Frontier *frontier, const Node *node, num estimate) {
    uint32_t fewest = UINT32_MAX, first = mix(estimate);
    for (uint32_t i = 0; i < node->key_size; i++)
        fewest = least(fewest, frontier->atoms[(first + 257 * i + node->key[i]) % ATOMS]++);
    return fewest;
}

// There must be room in the heap.
static void enqueue(Frontier *frontier, const Node *node, Id id, num estimate) {
    if (frontier->order == BREADTH) return;
    Entry entry = {node->depth, estimate, id};
    if (frontier->order == BEST) entry = (Entry){node->depth + least(estimate, INT64_MAX - UINT32_MAX), 0, id};
    if (frontier->order == NOVELTY) entry.first = familiarity(frontier, node, estimate);
    size_t at = frontier->size++;
    for (; at && precedes(&entry, &frontier->heap[(at - 1) / 2]); at = (at - 1) / 2)
        frontier->heap[at] = frontier->heap[(at - 1) / 2];
    frontier->heap[at] = entry;
}

static Id pop_heap(Frontier *frontier) {
    Entry *heap = frontier->heap, last = heap[--frontier->size];
    Id first = heap[0].node;
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < frontier->size; at = child) {
        child += child + 1 < frontier->size && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

// A beam ranks a depth only once it is complete, so it takes one depth at a time.
static size_t take_beam(Frontier *frontier, Id *batch, size_t most) {
    size_t count = 0;
    if (frontier->taken == frontier->width) {
        for (; frontier->size && frontier->heap[0].first == frontier->layer; frontier->dropped = true)
            pop_heap(frontier);
    }
    if (frontier->size && frontier->heap[0].first != frontier->layer)
        frontier->layer = frontier->heap[0].first, frontier->taken = 0;
    while (count < most && frontier->taken < frontier->width && frontier->size &&
           frontier->heap[0].first == frontier->layer)
        batch[count++] = pop_heap(frontier), frontier->taken++;
    return count;
}

// The next nodes to expand. None means that there are no more.
static size_t take(Frontier *frontier, const Seen *seen, Id *batch, size_t most) {
    size_t count = 0;
    if (frontier->order == BEAM) return take_beam(frontier, batch, most);
    while (frontier->order != BREADTH && count < most && frontier->size) batch[count++] = pop_heap(frontier);
    while (frontier->order == BREADTH && count < most && frontier->cursor < seen->used) {
        const Node *node = node_at(seen, frontier->cursor);
        if (node->is_open) batch[count++] = frontier->cursor;
        frontier->cursor += node_words(node);
    }
    return count;
}
