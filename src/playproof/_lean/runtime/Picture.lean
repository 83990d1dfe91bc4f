/-! ## Pictures

A screen is one number: pixel (x, y) is its hexadecimal digit `64 * y + x`, counting from the lowest. -/

abbrev Screen := Nat

/-- A screen, perhaps partly undrawn. `mask` has the digit `f` at each drawn pixel, and 0 elsewhere. -/
structure Picture where
  (mask colours : Screen)

instance : Value Picture := .via (fun p => (p.mask, p.colours)) fun p => ⟨p.1, p.2⟩

/-- Changes `count` rows by exclusive or. Each is given by 64 hexadecimal digits, and then two for its `y`. -/
def Screen.xorRows (screen : Screen) (count rows : Nat) : Screen :=
  Nat.rec screen (fun n rest =>
    let row := Nat.mod (Nat.shiftRight rows (Nat.mul (nat_lit 264) n)) (Nat.shiftLeft (nat_lit 1) (nat_lit 264))
    Nat.xor rest (Nat.shiftLeft (Nat.shiftRight row (nat_lit 8)) (Nat.mul (nat_lit 256) (Nat.mod row (nat_lit 256))))) count

def everyPixel : Screen := 1 <<< 16384 - 1

namespace Picture
/-- The digit 1 at every pixel. -/
def ones : Screen := everyPixel / 15
/-- The digit 1 at every pixel of the first row. -/
def firstRow : Screen := ones % (1 <<< 256)
/-- The digit 1 at the first pixel of every row. -/
def firstColumn : Screen := everyPixel / (1 <<< 256 - 1)
def nothing : Picture := ⟨nat_lit 0, nat_lit 0⟩
def lowBits (count : Nat) : Nat := Nat.sub (Nat.shiftLeft (nat_lit 1) count) (nat_lit 1)
/-- The first `count` of the pattern's 64 units of `bits` bits each. -/
def leading (pattern bits count : Nat) : Nat := Nat.shiftRight pattern (Nat.mul bits (Nat.sub (nat_lit 64) count))
/-- The units of `pattern` from `start` to `start + size`. -/
def span (pattern bits : Nat) (start size : Int) : Nat :=
  Int.rec (fun first => Nat.sub (leading pattern bits (Nat.add first (Py.natural size))) (leading pattern bits first))
    (fun before => leading pattern bits (Nat.sub (Py.natural size) before.succ)) start
def area (x y width height : Int) : Screen :=
  Nat.mul (span firstRow (nat_lit 4) x width) (span firstColumn (nat_lit 256) y height)
def withColour (colour : Int) (paint : Nat → Picture) : Picture :=
  Int.rec (fun c => Bool.rec nothing (paint c) (Nat.ble c (nat_lit 15))) (fun _ => nothing) colour
def painted (shape : Screen) (colour : Int) : Picture :=
  withColour colour fun c => ⟨Nat.mul shape (nat_lit 15), Nat.mul shape c⟩
def within (picture : Picture) (kept : Screen) : Picture :=
  Picture.rec (fun mask colours => ⟨Nat.land mask kept, Nat.land colours kept⟩) picture
def over (under top : Picture) : Picture :=
  Picture.rec (fun below beneath => Picture.rec (fun mask colours =>
    ⟨Nat.lor below mask, Nat.lor (Nat.xor (Nat.lor beneath mask) mask) colours⟩) top) under
/-- The stack of one picture for each item. -/
def each {α : Type} (items : List α) (picture : α → Picture) : Picture :=
  List.rec nothing (fun a _ rest => over (picture a) rest) items
/-- Moves by `units` of `bits` bits each: up the number, or down it if `units` is negative. -/
def slide (picture : Picture) (bits : Nat) (units : Int) : Picture :=
  Picture.rec (fun mask colours => Int.rec
    (fun n => Bool.rec nothing ⟨Nat.shiftLeft mask (Nat.mul bits n), Nat.shiftLeft colours (Nat.mul bits n)⟩ (Nat.ble n (nat_lit 64)))
    (fun n => ⟨Nat.shiftRight mask (Nat.mul bits n.succ), Nat.shiftRight colours (Nat.mul bits n.succ)⟩) units) picture
/-- The pixels of the columns from `start` to `start + 64`. -/
def columns (start : Int) : Screen := Nat.mul (span (lowBits (nat_lit 256)) (nat_lit 4) start (.ofNat (nat_lit 64))) firstColumn
/-- `count` pieces of `number`, each cut out by `mask`, moved from `before` bits apart to `after` bits apart. -/
def respace (mask before after count number : Nat) : Nat :=
  Nat.rec (nat_lit 0) (fun i rest =>
    Nat.lor rest (Nat.shiftLeft (Nat.land (Nat.shiftRight number (Nat.mul i before)) mask) (Nat.mul i after))) count
/-- The first 256 bits of each of 64 lines of `line` bits. Each round joins the runs of lines in pairs. -/
def screenOf (line number : Nat) : Screen :=
  let whole := lowBits (Nat.mul (nat_lit 64) line)
  Nat.rec (Nat.land number (Nat.mul (lowBits (nat_lit 256)) (Nat.div whole (lowBits line)))) (fun round runs =>
    let even := Nat.land runs (Nat.div whole (Nat.shiftLeft (nat_lit 1) (Nat.shiftLeft line round)).succ)
    Nat.lor even (Nat.shiftRight (Nat.xor runs even) (Nat.shiftLeft (Nat.sub line (nat_lit 256)) round))) (nat_lit 6)
/-- Sprites for `count` by `count` cells, on a canvas wide enough that no row wraps. A number with the digit 1 at
the corner of each cell of one kind, times a block of that kind's sprite, draws the block in all those cells. -/
def tiled (sprites : List Picture) (pitch count mask colours left top : Nat) : Picture :=
  let line := Nat.mul (Nat.mul (nat_lit 4) pitch) count.succ
  let band := Nat.mul line pitch
  let corners (number : Nat) : Nat :=
    respace (Nat.mul (nat_lit 15) (Nat.div (lowBits (Nat.mul band count)) (lowBits band))) (nat_lit 4) (Nat.mul (nat_lit 4) pitch) count <|
      respace (lowBits (Nat.mul (nat_lit 4) count)) (nat_lit 256) band count number
  let known := corners (Nat.land mask ones)
  let holding (tile : Nat) : Nat :=
    let off := Nat.xor (corners colours) (Nat.mul known tile)
    let pairs := Nat.lor off (Nat.shiftRight off (nat_lit 2))
    Nat.xor known (Nat.land known (Nat.lor pairs (Nat.shiftRight pairs (nat_lit 1))))
  let plane (right down : Nat) (part : Picture → Nat) : Nat :=
    let block (sprite : Picture) : Nat :=
      respace (lowBits (Nat.mul (nat_lit 4) (Nat.sub pitch right))) (nat_lit 256) line (Nat.sub pitch down) <|
        Nat.shiftRight (part sprite) (Nat.mul pitch (Nat.add (Nat.mul (nat_lit 4) right) (Nat.mul (nat_lit 256) down)))
    let shown := Py.filter (Py.zip (Py.below (nat_lit 16)) sprites) fun kind => Nat.ble (nat_lit 1) (block kind.2)
    Nat.shiftLeft (Py.total shown fun kind => Nat.mul (holding kind.1) (block kind.2))
      (Nat.add (Nat.mul right (Nat.mul (nat_lit 4) pitch)) (Nat.mul down band))
  let layer (right down : Nat) : Picture := ⟨plane right down (·.mask), plane right down (·.colours)⟩
  -- What hangs over from earlier cells lies under a cell's own pixels.
  let canvas := (((layer 1 1).over (layer 0 1)).over (layer 1 0)).over (layer 0 0)
  let view (number : Nat) : Nat := screenOf line (Nat.shiftRight number (Nat.add (Nat.mul (nat_lit 4) left) (Nat.mul line top)))
  ⟨view canvas.mask, view canvas.colours⟩
def digit (picture : Picture) (column row : Nat) : Int :=
  let place := Nat.add (Nat.mul (nat_lit 4) column) (Nat.mul (nat_lit 256) row)
  -- The last factor is 0 beyond the last column.
  Picture.rec (fun mask colours => Bool.rec (.ofNat (Nat.land (Nat.shiftRight colours place) (nat_lit 15))) (.negSucc (nat_lit 0))
    (Nat.beq (Nat.mul (Nat.land (Nat.shiftRight mask place) (nat_lit 15)) (Nat.sub (nat_lit 64) column)) (nat_lit 0))) picture
end Picture

namespace Library

/-- A rectangle of pixels, from its top left corner. -/
structure Box where
  (x y width height : Int)
instance : Value Box := .via (fun b => (b.x, b.y, b.width, b.height)) fun b => ⟨b.1, b.2.1, b.2.2.1, b.2.2.2⟩

/-- What the player did. `target` numbers the first of the model's targets under a click, or is -1. -/
structure Action where
  (id x y target : Int)
instance : Value Action := .via (fun a => (a.id, a.x, a.y, a.target)) fun a => ⟨a.1, a.2.1, a.2.2.1, a.2.2.2⟩

def fill (box : Box) (colour : Int) : Picture := .painted (Box.rec Picture.area box) colour
def stack (layers : List Picture) : Picture := List.rec .nothing (fun layer _ rest => layer.over rest) layers
def crop (picture : Picture) (box : Box) : Picture := picture.within (Nat.mul (Box.rec Picture.area box) (nat_lit 15))
def erase (picture cover : Picture) : Picture := picture.within (Nat.xor everyPixel cover.mask)
def tint (picture : Picture) (colour : Int) : Picture := .painted (Nat.land picture.mask Picture.ones) colour
def shift (picture : Picture) (dx dy : Int) : Picture :=
  (((picture.within (Picture.columns (Py.negate dx))).slide (nat_lit 4) dx).slide (nat_lit 256) dy).within everyPixel
def only (picture : Picture) (colour : Int) : Picture :=
  .withColour colour fun c =>
    let off := Nat.xor picture.colours (Nat.mul Picture.ones c)
    let pairs := Nat.lor off (Nat.shiftRight off (nat_lit 2))
    let others := Nat.land (Nat.lor pairs (Nat.shiftRight pairs (nat_lit 1))) Picture.ones
    picture.within (Nat.mul (Nat.xor Picture.ones others) (nat_lit 15))
def pixel (picture : Picture) (x y : Int) : Int :=
  Int.rec (fun column => Int.rec (fun row => Picture.digit picture column row) (fun _ => .negSucc (nat_lit 0)) y)
    (fun _ => .negSucc (nat_lit 0)) x
def tile_cells (cells : Picture) (sprites : List Picture) (pitch left top : Int) : Picture :=
  Py.evaluated cells.mask fun mask => Py.evaluated cells.colours fun colours =>
  Py.evaluated (Py.natural left) fun left => Py.evaluated (Py.natural top) <|
    Picture.tiled sprites (Py.natural pitch) (Py.natural (Py.min (Py.add (Py.div 63 pitch) 3) 64)) mask colours left
def put {T : Type} (values : List T) (index : Int) (value : T) : List T := Int.rec (Py.set values · value) (fun _ => values) index

end Library
