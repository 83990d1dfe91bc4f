// The states seen so far: nodes packed end to end in one block of memory, and a hash table over them.

#include <sys/mman.h>

typedef uint32_t Id;  // A node's place in the block, in words of 8 bytes. No node has the id 0.

typedef struct {
    Id parent;
    Id alike;  // The node before this one with the same key, which spent more of some budget.
    uint32_t depth, key_size;
    uint16_t move;
    bool is_goal, is_open;  // An open node is to be expanded.
    uint32_t hash;
    num spent[BUDGETS];
    byte key[];
} Node;

typedef struct { uint32_t hash; Id node; } Slot;

typedef struct {
    uint64_t *words;
    size_t used, room;
    Slot *slots;
    size_t keys, mask;
} Seen;

enum { SMALL_PAGES = 2 << 20 };

// Pages cost nothing until they are touched. Huge ones spare most of the page faults of a large search,
// but take longer to clear than a small search takes, so they begin only some way in.
static void *map_pages(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return NULL;
#ifdef MADV_HUGEPAGE
    if (size > SMALL_PAGES) madvise((byte *)pages + SMALL_PAGES, size - SMALL_PAGES, MADV_HUGEPAGE);
#endif
    return pages;
}

INLINE Node *node_at(const Seen *seen, Id id) { return (Node *)(seen->words + id); }
INLINE size_t key_words(size_t key_size) { return (key_size + 7) / 8; }
INLINE size_t node_words(const Node *node) { return sizeof(Node) / 8 + key_words(node->key_size); }

// Keys are padded with zeros to whole words.
INLINE uint64_t key_word(const Node *node, size_t index) {
    uint64_t word;
    return memcpy(&word, node->key + 8 * index, 8), word;
}

INLINE uint64_t mix(uint64_t bits) {
    __uint128_t product = (__uint128_t)bits * 0x9e3779b97f4a7c15ull;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

INLINE uint32_t hash_key(const Node *node) {
    uint64_t hash = node->key_size;
    for (size_t i = 0; i < key_words(node->key_size); i++) hash = mix(hash ^ key_word(node, i));
    return mix(hash);
}

INLINE bool same_key(const Node *one, const Node *other) {
    if (one->hash != other->hash || one->key_size != other->key_size) return false;
    for (size_t i = 0; i < key_words(one->key_size); i++)
        if (key_word(one, i) != key_word(other, i)) return false;
    return true;
}

INLINE bool spent_no_more(const Node *one, const Node *other) {
    for (int i = 0; i < BUDGETS; i++)
        if (one->spent[i] > other->spent[i]) return false;
    return true;
}

INLINE bool stands_for(const Node *one, const Node *other) { return same_key(one, other) && spent_no_more(one, other); }

// The slot of the node's key, or the empty one where it belongs.
INLINE Slot *slot_for(const Seen *seen, const Node *node) {
    for (size_t index = node->hash;; index++) {
        Slot *slot = &seen->slots[index & seen->mask];
        if (!slot->node || (slot->hash == node->hash && same_key(node_at(seen, slot->node), node))) return slot;
    }
}

INLINE bool is_covered(const Seen *seen, const Slot *slot, const Node *node) {
    for (Id id = slot->node; id; id = node_at(seen, id)->alike)
        if (spent_no_more(node_at(seen, id), node)) return true;
    return false;
}

static bool resize_table(Seen *seen, size_t size) {
    Slot *slots = map_pages(size * sizeof(Slot));
    if (!slots) return false;
    for (size_t old = 0; seen->slots && old <= seen->mask; old++) {
        if (!seen->slots[old].node) continue;
        size_t index = seen->slots[old].hash;
        while (slots[index & (size - 1)].node) index++;
        slots[index & (size - 1)] = seen->slots[old];
    }
    if (seen->slots) munmap(seen->slots, (seen->mask + 1) * sizeof(Slot));
    seen->slots = slots, seen->mask = size - 1;
    return true;
}

// There must be room for the node. Gives 0 if an earlier node stands for it.
INLINE Id remember(Seen *seen, const Node *node) {
    Slot *slot = slot_for(seen, node);
    if (is_covered(seen, slot, node)) return 0;
    Id id = seen->used;
    memcpy(node_at(seen, id), node, 8 * node_words(node));
    node_at(seen, id)->alike = slot->node;
    seen->used += node_words(node), seen->keys += !slot->node;
    *slot = (Slot){node->hash, id};
    return id;
}
