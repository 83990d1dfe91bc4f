// Drawing, as in model/_pictures.py.

enum { SIDE = 64, UNDRAWN = 255 };

// A view of the pixels in a rectangle of the screen, one byte each. All outside it is undrawn, so cropping
// and shifting copy nothing. A `stride` of 0 repeats one row.
typedef struct { const byte *pixels; int x, y, width, height, stride; } Picture;

INLINE const byte *row_of(const Picture *picture, int row) { return picture->pixels + row * picture->stride; }

INLINE num library_pixel(Machine *m, const Picture *picture, num x, num y) {
    uint64_t column = (uint64_t)x - picture->x, row = (uint64_t)y - picture->y;
    if (column >= (uint64_t)picture->width || row >= (uint64_t)picture->height) return -1;
    byte colour = row_of(picture, row)[column];
    return colour == UNDRAWN ? -1 : colour;
}

static inline Picture within(const Picture *picture, num left, num top, num right, num bottom) {
    left = most(left, picture->x), right = least(right, picture->x + picture->width);
    top = most(top, picture->y), bottom = least(bottom, picture->y + picture->height);
    if (left >= right || top >= bottom) return (Picture){};
    const byte *corner = row_of(picture, top - picture->y) + (left - picture->x);
    return (Picture){corner, left, top, right - left, bottom - top, picture->stride};
}

static inline Picture library_crop(Machine *m, const Picture *picture, const Box *box) {
    return within(picture, box->f0, box->f1, add(m, box->f0, box->f2), add(m, box->f1, box->f3));
}

static inline Picture library_shift(Machine *m, const Picture *picture, num dx, num dy) {
    Picture moved = *picture;
    moved.x += clamp(dx, -SIDE, SIDE), moved.y += clamp(dy, -SIDE, SIDE);
    return within(&moved, 0, 0, SIDE, SIDE);
}

static inline Picture library_fill(Machine *m, const Box *box, num colour) {
    if (colour < 0 || colour > 15) return (Picture){};
    Picture screen = {memset(allocate(m, SIDE, 1), colour, SIDE), 0, 0, SIDE, SIDE, 0};
    return library_crop(m, &screen, box);
}

static inline Picture undrawn_picture(Machine *m, int x, int y, int width, int height) {
    burn(m, width * height);
    return (Picture){memset(allocate(m, width * height, 1), UNDRAWN, width * height), x, y, width, height, width};
}

// Draws on a picture that was just made, and that holds all of the layer.
static inline void draw_on(Machine *m, Picture *canvas, const Picture *layer) {
    int width = layer->width;
    burn(m, width * layer->height);
    for (int row = 0; row < layer->height; row++) {
        const byte *restrict from = row_of(layer, row);
        byte *restrict to = (byte *)row_of(canvas, layer->y - canvas->y + row) + (layer->x - canvas->x);
        for (int i = 0; i < width; i++) to[i] = from[i] == UNDRAWN ? to[i] : from[i];
    }
}

// The body says what becomes of each `colour` of the picture, which is at `x` and `y`.
#define RECOLOURED(picture, body)                                                                   \
    Picture result = undrawn_picture(m, picture->x, picture->y, picture->width, picture->height);   \
    for (int row = 0, y = result.y; row < result.height; row++, y++)                                \
        for (int column = 0, x = result.x; column < result.width; column++, x++) {                  \
            byte colour = row_of(picture, row)[column];                                             \
            if (colour != UNDRAWN) ((byte *)row_of(&result, row))[column] = (body);                 \
        }                                                                                           \
    return result

static inline Picture library_erase(Machine *m, const Picture *picture, const Picture *cover) {
    RECOLOURED(picture, library_pixel(m, cover, x, y) < 0 ? colour : UNDRAWN);
}

static inline Picture library_only(Machine *m, const Picture *picture, num wanted) {
    RECOLOURED(picture, colour == wanted ? colour : UNDRAWN);
}

static inline Picture library_tint(Machine *m, const Picture *picture, num wanted) {
    RECOLOURED(picture, 0 <= wanted && wanted < 16 ? wanted : UNDRAWN);
}

static inline bool is_undrawn(const Picture *picture, int left, int top, int right, int bottom) {
    for (int row = top; row < bottom; row++)
        for (int column = left; column < right; column++)
            if (row_of(picture, row)[column] != UNDRAWN) return false;
    return true;
}

// The least rectangle that holds all that is drawn, which equal pictures share.
static inline Picture trimmed(const Picture *picture) {
    int left = 0, top = 0, right = picture->width, bottom = picture->height;
    while (top < bottom && is_undrawn(picture, left, top, right, top + 1)) top++;
    if (top == bottom) return (Picture){};
    while (is_undrawn(picture, left, bottom - 1, right, bottom)) bottom--;
    while (is_undrawn(picture, left, top, left + 1, bottom)) left++;
    while (is_undrawn(picture, right - 1, top, right, bottom)) right--;
    return within(picture, picture->x + left, picture->y + top, picture->x + right, picture->y + bottom);
}

static inline bool Picture_equal(Machine *m, const Picture *left, const Picture *right) {
    burn(m, left->width * left->height + right->width * right->height);
    if (!right->width) return is_undrawn(left, 0, 0, left->width, left->height);
    Picture a = trimmed(left), b = trimmed(right);
    if (a.x != b.x || a.y != b.y || a.width != b.width || a.height != b.height) return false;
    for (int row = 0; row < a.height; row++)
        if (memcmp(row_of(&a, row), row_of(&b, row), a.width)) return false;
    return true;
}

static inline void Picture_pack(Packer *out, const Picture *picture) {
    Picture least = trimmed(picture);
    Box_pack(out, &(Box){least.x, least.y, least.width, least.height});
    if (out->end - out->at < SIDE * SIDE) fail(out->m, OUT_OF_SCRATCH);
    int rows = least.stride == least.width ? 1 : least.height, size = least.width * least.height / most(rows, 1);
    for (int row = 0; size && row < rows; row++, out->at += size) memcpy(out->at, row_of(&least, row), size);
}

static inline void Picture_unpack(Unpacker *in, Picture *picture) {
    Box box;
    Box_unpack(in, &box);
    *picture = (Picture){in->at, box.f0, box.f1, box.f2, box.f3, box.f2};
    in->at += box.f2 * box.f3;
}

TUPLE(Pictures, Picture)

static inline Picture library_stack(Machine *m, Pictures layers) {
    num left = SIDE, top = SIDE, right = 0, bottom = 0;
    burn(m, layers.size);
    for (const Picture *layer = layers.items; layer < layers.items + layers.size; layer++) {
        if (!layer->width) continue;
        left = least(left, layer->x), right = most(right, layer->x + layer->width);
        top = least(top, layer->y), bottom = most(bottom, layer->y + layer->height);
    }
    if (left >= right) return (Picture){};
    Picture canvas = undrawn_picture(m, left, top, right - left, bottom - top);
    for (num i = 0; i < layers.size; i++) draw_on(m, &canvas, &layers.items[i]);
    return canvas;
}
