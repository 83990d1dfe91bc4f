// Numbers and tuples, with the meanings that the Python runner gives them.

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#define INLINE static inline __attribute__((always_inline))
#define UNLIKELY(test) __builtin_expect(!!(test), 0)

typedef int64_t num;  // An int, a bool or an enum member.
typedef unsigned char byte;

// Why a call stopped. `Status` in status.py has the same order.
enum { PAUSED, FOUND, EXHAUSTED, NARROW, OUT_OF_TIME, OUT_OF_MEMORY, OVERFLOW, OUT_OF_SCRATCH, RUNAWAY };

enum { FUEL = 1 << 20, RUNAWAY_SECONDS = 2 };

// What one thread runs a model on. Tuples are built in the scratch memory from `top` to `end`, and are
// all freed at once by putting `top` back.
typedef struct {
    byte *top, *end;
    long long fuel;  // Loops burn it, and the clocks are read when it runs out.
    double last_wall, last_cpu;
    unsigned long long step, timed_step;
    double step_began;
    int fault;
    jmp_buf escape;
} Machine;

static __attribute__((noreturn, noinline, cold)) void fail(Machine *m, int fault) {
    m->fault = fault;
    _longjmp(m->escape, 1);
}

static double clock_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static __attribute__((noinline, cold)) void refuel(Machine *m) {
    double now = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    if (m->timed_step != m->step) m->timed_step = m->step, m->step_began = now;
    if (now - m->step_began > RUNAWAY_SECONDS) fail(m, RUNAWAY);
    if (clock_seconds(CLOCK_MONOTONIC) > m->last_wall || clock_seconds(CLOCK_PROCESS_CPUTIME_ID) > m->last_cpu)
        fail(m, OUT_OF_TIME);
    m->fuel = FUEL;
}

INLINE void burn(Machine *m, num fuel) {
    if (UNLIKELY((m->fuel -= fuel) < 0)) refuel(m);
}

INLINE void *allocate(Machine *m, num count, size_t each) {
    size_t size;
    if (UNLIKELY(__builtin_mul_overflow(count, each, &size) || size > (size_t)(m->end - m->top)))
        fail(m, OUT_OF_SCRATCH);
    void *start = m->top;
    m->top += (size + 7) & ~(size_t)7;
    return start;
}

#define CHECKED(name, operation)                                          \
    INLINE num name(Machine *m, num left, num right) {                    \
        num result;                                                       \
        if (UNLIKELY(operation(left, right, &result))) fail(m, OVERFLOW); \
        return result;                                                    \
    }
CHECKED(add, __builtin_add_overflow)
CHECKED(subtract, __builtin_sub_overflow)
CHECKED(multiply, __builtin_mul_overflow)

INLINE num least(num left, num right) { return left < right ? left : right; }
INLINE num most(num left, num right) { return left > right ? left : right; }
INLINE num clamp(num value, num low, num high) { return most(low, least(high, value)); }
INLINE num absolute(Machine *m, num value) { return value < 0 ? subtract(m, 0, value) : value; }

INLINE num quotient(Machine *m, num left, num right) {
    if (right == 0) return 0;
    if (right == -1) return subtract(m, 0, left);
    num rest = left % right;
    return left / right - (rest != 0 && (rest ^ right) < 0);
}

INLINE num modulo(num left, num right) {
    if (right == 0) return left;
    if (right == -1) return 0;
    num rest = left % right;
    return rest != 0 && (rest ^ right) < 0 ? rest + right : rest;
}

// Where a slice's end falls in a tuple of this size.
INLINE num slice_end(num end, num size) { return clamp(end < 0 ? end + size : end, 0, size); }

// Packed values are what the search stores and compares: equal values have equal bytes. A number takes
// seven bits a byte, with its sign in the lowest bit. packing.py has the same format.
typedef struct { Machine *m; byte *at, *end; } Packer;
typedef struct { Machine *m; const byte *at; } Unpacker;

INLINE Packer start_packing(Machine *m) { return (Packer){m, m->top, m->end - 16}; }
INLINE bool num_equal(Machine *m, const num *left, const num *right) { return *left == *right; }

INLINE void num_pack(Packer *out, const num *value) {
    uint64_t bits = (uint64_t)*value << 1 ^ (uint64_t)(*value >> 63);
    if (UNLIKELY(out->at > out->end)) fail(out->m, OUT_OF_SCRATCH);
    for (; UNLIKELY(bits > 127); bits >>= 7) *out->at++ = bits | 128;
    *out->at++ = bits;
}

INLINE void num_unpack(Unpacker *in, num *value) {
    uint64_t bits = *in->at & 127;
    for (int shift = 7; UNLIKELY(*in->at++ > 127); shift += 7) bits |= (uint64_t)(*in->at & 127) << shift;
    *value = bits >> 1 ^ -(bits & 1);
}

// A tuple of any length is a view of items that never change, so slicing copies nothing.
// The blank value of every type is all zeros.
#define TUPLE(Tuple, Item)                                                                      \
    typedef struct { const Item *items; num size; } Tuple;                                      \
    typedef struct { Item *items; num size, room; } Tuple##_Growing;                            \
    INLINE const Item *Tuple##_at(Tuple tuple, num index) {                                     \
        static const Item blank;                                                                \
        if (index < 0) index += tuple.size;                                                     \
        return (uint64_t)index < (uint64_t)tuple.size ? &tuple.items[index] : &blank;           \
    }                                                                                           \
    INLINE Tuple Tuple##_slice(Tuple tuple, num start, num stop) {                              \
        start = slice_end(start, tuple.size), stop = slice_end(stop, tuple.size);               \
        return start < stop ? (Tuple){tuple.items + start, stop - start} : (Tuple){};           \
    }                                                                                           \
    INLINE Tuple Tuple##_join(Machine *m, const Tuple *parts, int count) {                      \
        num size = 0;                                                                           \
        for (int i = 0; i < count; i++) size += parts[i].size;                                  \
        Item *items = allocate(m, size, sizeof(Item)), *next = items;                           \
        for (int i = 0; i < count; next += parts[i++].size)                                     \
            if (parts[i].size) memcpy(next, parts[i].items, parts[i].size * sizeof(Item));      \
        return (Tuple){items, size};                                                            \
    }                                                                                           \
    static inline Tuple Tuple##_repeat(Machine *m, Tuple tuple, num times) {                    \
        num size = multiply(m, tuple.size, most(times, 0));                                     \
        Item *items = allocate(m, size, sizeof(Item));                                          \
        for (num at = 0; sizeof(Item) && at < size; at += tuple.size)                           \
            memcpy(items + at, tuple.items, tuple.size * sizeof(Item));                         \
        return (Tuple){items, size};                                                            \
    }                                                                                           \
    INLINE Tuple##_Growing Tuple##_reserve(Machine *m, num room) {                              \
        return (Tuple##_Growing){allocate(m, room, sizeof(Item)), 0, room};                     \
    }                                                                                           \
    INLINE Item *Tuple##_append(Machine *m, Tuple##_Growing *list) {                            \
        if (UNLIKELY(list->size == list->room))                                                 \
            list->items = regrow(m, list->items, list->room *= 2, sizeof(Item));                \
        return &list->items[list->size++];                                                      \
    }                                                                                           \
    static inline bool Tuple##_equal(Machine *m, const Tuple *left, const Tuple *right) {       \
        if (left->size != right->size) return false;                                            \
        burn(m, left->size);                                                                    \
        for (num i = 0; i < left->size; i++)                                                    \
            if (!Item##_equal(m, &left->items[i], &right->items[i])) return false;              \
        return true;                                                                            \
    }                                                                                           \
    INLINE void Tuple##_pack(Packer *out, const Tuple *value) {                                 \
        Tuple tuple = *value;                                                                   \
        num_pack(out, &tuple.size);                                                             \
        _Pragma("nounroll") for (num i = 0; i < tuple.size; i++) Item##_pack(out, &tuple.items[i]); \
    }                                                                                           \
    INLINE void Tuple##_unpack(Unpacker *in, Tuple *tuple) {                                    \
        num size;                                                                               \
        num_unpack(in, &size);                                                                  \
        Item *items = allocate(in->m, size, sizeof(Item));                                      \
        for (num i = 0; i < size; i++) Item##_unpack(in, &items[i]);                            \
        *tuple = (Tuple){items, size};                                                          \
    }

static __attribute__((noinline)) void *regrow(Machine *m, void *items, num room, size_t each) {
    return memcpy(allocate(m, room, each), items, room / 2 * each);
}

// Sorts records that begin with a number by that number, keeping the order of equals.
static inline void merge_sort(Machine *m, void *items, num size, size_t each) {
    byte *from = items, *to = allocate(m, size, each);
    for (num run = 1; run < size; run *= 2) {
        burn(m, size);
        for (num start = 0; start < size; start += 2 * run) {
            num middle = least(start + run, size), end = least(middle + run, size);
            for (num left = start, right = middle, at = start; at < end; at++) {
                bool take_left = right == end ||
                                 (left < middle && *(num *)(from + left * each) <= *(num *)(from + right * each));
                memcpy(to + at * each, from + (take_left ? left++ : right++) * each, each);
            }
        }
        byte *sorted = to;
        to = from, from = sorted;
    }
    if (from != items) memcpy(items, from, size * each);
}

// Types are named for their layout, so `Box` is also an `Action`, and any other four numbers.
typedef struct { num f0, f1, f2, f3; } Box;

INLINE bool Box_equal(Machine *m, const Box *a, const Box *b) {
    return a->f0 == b->f0 && a->f1 == b->f1 && a->f2 == b->f2 && a->f3 == b->f3;
}

INLINE void Box_pack(Packer *out, const Box *box) {
    num_pack(out, &box->f0), num_pack(out, &box->f1), num_pack(out, &box->f2), num_pack(out, &box->f3);
}

INLINE void Box_unpack(Unpacker *in, Box *box) {
    num_unpack(in, &box->f0), num_unpack(in, &box->f1), num_unpack(in, &box->f2), num_unpack(in, &box->f3);
}

TUPLE(Boxes, Box)
TUPLE(Numbers, num)
TUPLE(Rows, Numbers)

// The library's `permute` and `rotate` copy the values twice for each cell that they move. These copy once.
static inline Numbers library_permute(Machine *m, Numbers values, Rows rings) {
    num *cells = (num *)Numbers_join(m, &values, 1).items;
    for (const Numbers *ring = rings.items; ring < rings.items + rings.size; ring++) {
        burn(m, ring->size);
        for (num i = 1; i < ring->size; i++) {
            uint64_t first = ring->items[0], other = ring->items[i];
            if (first >= (uint64_t)values.size || other >= (uint64_t)values.size) continue;
            num held = cells[first];
            cells[first] = cells[other], cells[other] = held;
        }
    }
    return (Numbers){cells, values.size};
}

static inline Numbers library_rotate(Machine *m, Numbers values, Numbers ring) {
    return library_permute(m, values, (Rows){&ring, 1});
}
