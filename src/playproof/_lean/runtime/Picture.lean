/-! ## Pictures

A screen is one number: pixel (x, y) is its hexadecimal digit `64 * y + x`, counting from the lowest. -/

abbrev Screen := Nat

/-- A screen, perhaps partly undrawn. `mask` has the digit `f` at each drawn pixel, and 0 elsewhere. -/
structure Picture where
  (mask colours : Screen)

instance : Value Picture :=
  { Value.via (fun p : Picture => (p.mask, p.colours)) fun p => ⟨p.1, p.2⟩ with
    unpack := fun _ code => let p : (Nat × Nat) × Nat := Py.unpack 16384 code; (⟨p.1.1, p.1.2⟩, p.2) }

def everyPixel : Screen := 1 <<< 16384 - 1

namespace Picture
/-- The digit 1 at every pixel. -/
def ones : Screen := everyPixel / 15
/-- The digit 1 at the first pixel of every row. -/
def firstColumn : Screen := everyPixel / (1 <<< 256 - 1)
def nothing : Picture := ⟨nat_lit 0, nat_lit 0⟩
/-- The part of `pattern` from `start` to `start + size`, clipped to 64 units of `bits` bits each. -/
def span (pattern bits : Nat) (start size : Int) : Nat :=
  let upTo (edge : Int) : Nat :=
    Nat.shiftLeft (nat_lit 1) (Nat.mul bits (Bool.rec (nat_lit 64) (Py.natural edge) (Nat.ble (Py.natural edge) (nat_lit 64))))
  Nat.land pattern (Nat.sub (upTo (Py.add start size)) (upTo start))
def area (x y width height : Int) : Screen :=
  Nat.mul (span ones (nat_lit 4) x width) (span firstColumn (nat_lit 256) y height)
def withColour (colour : Int) (paint : Nat → Picture) : Picture :=
  Int.rec (fun c => Bool.rec nothing (paint c) (Nat.ble c (nat_lit 15))) (fun _ => nothing) colour
def painted (shape : Screen) (colour : Int) : Picture :=
  withColour colour fun c => ⟨Nat.mul shape (nat_lit 15), Nat.mul shape c⟩
def within (picture : Picture) (mask : Screen) : Picture := ⟨Nat.land picture.mask mask, Nat.land picture.colours mask⟩
def over (under top : Picture) : Picture :=
  Picture.rec (fun mask colours =>
    ⟨Nat.lor under.1 mask, Nat.lor (Nat.xor (Nat.lor under.2 mask) mask) colours⟩) top
/-- `count` pieces of `number`, each cut out by `mask`, moved from `before` bits apart to `after` bits apart. -/
def respace (mask before after count number : Nat) : Nat :=
  Nat.rec (nat_lit 0) (fun i rest =>
    Nat.lor rest (Nat.shiftLeft (Nat.land (Nat.shiftRight number (Nat.mul i before)) mask) (Nat.mul i after))) count
def lowBits (count : Nat) : Nat := Nat.sub (Nat.shiftLeft (nat_lit 1) count) (nat_lit 1)
/-- Sprites for `count` by `count` cells, on a canvas wide enough that no row wraps. A number with the digit 1 at
the corner of each cell of one kind, times a block of that kind's sprite, draws the block in all those cells. -/
def tiled (cells : Picture) (sprites : List Picture) (pitch count left top : Nat) : Picture :=
  let line := Nat.mul (Nat.mul (nat_lit 4) pitch) count.succ
  let band := Nat.mul line pitch
  let corners (number : Nat) : Nat :=
    respace (Nat.mul (nat_lit 15) (Nat.div (lowBits (Nat.mul band count)) (lowBits band))) (nat_lit 4) (Nat.mul (nat_lit 4) pitch) count <|
      respace (lowBits (Nat.mul (nat_lit 4) count)) (nat_lit 256) band count number
  let known := corners (Nat.land cells.mask ones)
  let holding (tile : Nat) : Nat :=
    let off := Nat.xor (corners cells.colours) (Nat.mul known tile)
    let pairs := Nat.lor off (Nat.shiftRight off (nat_lit 2))
    Nat.xor known (Nat.land known (Nat.lor pairs (Nat.shiftRight pairs (nat_lit 1))))
  let plane (right down : Nat) (part : Picture → Nat) : Nat :=
    let block (sprite : Picture) : Nat :=
      respace (lowBits (Nat.mul (nat_lit 4) (Nat.sub pitch right))) (nat_lit 256) line (Nat.sub pitch down) <|
        Nat.shiftRight (part sprite) (Nat.mul pitch (Nat.add (Nat.mul (nat_lit 4) right) (Nat.mul (nat_lit 256) down)))
    Nat.shiftLeft (Py.total (Py.zip (Py.below (nat_lit 16)) sprites) fun each => Nat.mul (holding each.1) (block each.2))
      (Nat.add (Nat.mul right (Nat.mul (nat_lit 4) pitch)) (Nat.mul down band))
  let layer (right down : Nat) : Picture := ⟨plane right down (·.mask), plane right down (·.colours)⟩
  -- What hangs over from earlier cells lies under a cell's own pixels.
  let canvas := (((layer 1 1).over (layer 0 1)).over (layer 1 0)).over (layer 0 0)
  let view (number : Nat) : Nat :=
    respace (lowBits (nat_lit 256)) line (nat_lit 256) (nat_lit 64) <|
      Nat.shiftRight number (Nat.add (Nat.mul (nat_lit 4) left) (Nat.mul line top))
  ⟨view canvas.mask, view canvas.colours⟩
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
def stack (layers : List Picture) : Picture := Py.fold layers .nothing .over
def crop (picture : Picture) (box : Box) : Picture := picture.within (Nat.mul (Box.rec Picture.area box) (nat_lit 15))
def erase (picture cover : Picture) : Picture := picture.within (Nat.xor everyPixel cover.mask)
def tint (picture : Picture) (colour : Int) : Picture := .painted (Nat.land picture.mask Picture.ones) colour
def shift (picture : Picture) (dx dy : Int) : Picture :=
  let kept := crop picture ⟨Py.negate dx, Py.negate dy, 64, 64⟩
  let move (n : Nat) : Nat :=
    Int.rec (Nat.shiftLeft n) (fun back => Nat.shiftRight n back.succ) (Py.add (Py.mul 4 dx) (Py.mul 256 dy))
  Bool.rec ⟨move kept.mask, move kept.colours⟩ .nothing (Nat.beq kept.mask (nat_lit 0))
def only (picture : Picture) (colour : Int) : Picture :=
  .withColour colour fun c =>
    let off := picture.colours ^^^ Picture.ones * c
    picture.within ((Picture.ones ^^^ ((off ||| off >>> 1 ||| off >>> 2 ||| off >>> 3) &&& Picture.ones)) * 15)
def pixel (picture : Picture) (x y : Int) : Int :=
  let digit (n : Nat) : Nat := Nat.land (Nat.shiftRight n (Py.natural (Py.add (Py.mul 4 x) (Py.mul 256 y)))) (nat_lit 15)
  Py.ite (Py.and (Py.and (Py.le 0 x) (Py.lt x 64)) (Py.and (Py.and (Py.le 0 y) (Py.lt y 64)) (Nat.ble 1 (digit picture.mask))))
    (.ofNat (digit picture.colours)) (.negSucc 0)
def tile_cells (cells : Picture) (sprites : List Picture) (pitch left top : Int) : Picture :=
  cells.tiled sprites (Py.natural pitch) (Py.natural (Py.min (Py.add (Py.div 63 pitch) 3) 64)) (Py.natural left) (Py.natural top)

end Library
