/-! ## Python's operations

Each is total, and gives what the model language gives: `x // 0 = 0`, `x % 0 = x`, a blank value for an
index out of range, and -1 for the index of a missing item. They are written with recursors, which the
kernel runs several times faster than pattern matching. -/

namespace Py
variable {α β γ : Type}

def ite (test : Bool) (yes no : α) : α := Bool.rec no yes test
def and (a b : Bool) : Bool := Bool.rec false b a
def or (a b : Bool) : Bool := Bool.rec b true a
def not (a : Bool) : Bool := Bool.rec true false a

/-- `m - n`, which may be negative. -/
def difference (m n : Nat) : Int := Bool.rec (.negSucc (Nat.sub n m.succ)) (.ofNat (Nat.sub m n)) (Nat.ble n m)
def negate (a : Int) : Int := Int.rec (difference (nat_lit 0)) (fun m => .ofNat m.succ) a
def add (a b : Int) : Int :=
  Int.rec (fun m => Int.rec (fun n => .ofNat (Nat.add m n)) (fun n => difference m n.succ) b)
    (fun m => Int.rec (fun n => difference n m.succ) (fun n => .negSucc (Nat.add m n).succ) b) a
def sub (a b : Int) : Int :=
  Int.rec (fun m => Int.rec (difference m) (fun n => .ofNat (Nat.add m n.succ)) b)
    (fun m => Int.rec (fun n => .negSucc (Nat.add m n)) (fun n => difference n m) b) a
def mul (a b : Int) : Int :=
  Int.rec (fun m => Int.rec (fun n => .ofNat (Nat.mul m n)) (fun n => difference (nat_lit 0) (Nat.mul m n.succ)) b)
    (fun m => Int.rec (fun n => difference (nat_lit 0) (Nat.mul m.succ n)) (fun n => .ofNat (Nat.mul m.succ n.succ)) b) a
/-- Fast operations for `m` or `-(m + 1)` by a positive `n`, and Lean's own elsewhere. -/
def dividing (plain : Nat → Nat → Nat) (negative : Nat → Nat → Int) (general : Int → Int → Int) (a b : Int) : Int :=
  Int.rec (fun m => Int.rec (fun n => .ofNat (plain m n)) (fun _ => general a b) b)
    (fun m => Int.rec (fun n => Bool.rec (negative m n) (general a b) (Nat.beq n (nat_lit 0))) (fun _ => general a b) b) a
def div (a b : Int) : Int := dividing Nat.div (fun m n => .negSucc (Nat.div m n)) Int.fdiv a b
def mod (a b : Int) : Int := dividing Nat.mod (fun m n => .ofNat (Nat.sub n (Nat.mod m n).succ)) Int.fmod a b
def le (a b : Int) : Bool :=
  Int.rec (fun m => Int.rec (Nat.ble m) (fun _ => false) b) (fun m => Int.rec (fun _ => true) (Nat.ble · m) b) a
def lt (a b : Int) : Bool :=
  Int.rec (fun m => Int.rec (Nat.ble m.succ) (fun _ => false) b) (fun m => Int.rec (fun _ => true) (Nat.ble ·.succ m) b) a
def gt (a b : Int) : Bool := lt b a
def ge (a b : Int) : Bool := le b a
def min (a b : Int) : Int := Bool.rec b a (le a b)
def max (a b : Int) : Int := Bool.rec a b (le a b)
def abs (a : Int) : Int := Int.rec .ofNat (fun m => .ofNat m.succ) a
def int (test : Bool) : Int := Bool.rec (.ofNat (nat_lit 0)) (.ofNat (nat_lit 1)) test
/-- The number, or 0 if it is negative. -/
def natural (a : Int) : Nat := Int.rec (fun m => m) (fun _ => nat_lit 0) a

def all (items : List α) (test : α → Bool) : Bool := List.rec true (fun a _ rest => Bool.rec false rest (test a)) items
def any (items : List α) (test : α → Bool) : Bool := List.rec false (fun a _ rest => Bool.rec rest true (test a)) items
def map (items : List α) (f : α → β) : List β := List.rec [] (fun a _ rest => f a :: rest) items
def filter (items : List α) (test : α → Bool) : List α :=
  List.rec [] (fun a _ rest => Bool.rec rest (a :: rest) (test a)) items
def append (front back : List α) : List α := List.rec back (fun a _ rest => a :: rest) front
def flatMap (items : List α) (f : α → List β) : List β := List.rec [] (fun a _ rest => append (f a) rest) items
/-- A `for` loop that carries `start` from turn to turn. -/
def fold (items : List α) (start : β) (turn : β → α → β) : β :=
  List.rec (motive := fun _ => β → β) (fun carried => carried) (fun a _ rest carried => rest (turn carried a)) items start
/-- A `for` loop whose turns also say whether to stop. -/
def loop (items : List α) (start : β) (turn : β → α → Bool × β) : β :=
  List.rec (motive := fun _ => β → β) (fun carried => carried)
    (fun a _ rest carried => Prod.rec (fun stop next => Bool.rec (rest next) next stop) (turn carried a)) items start
def total (items : List α) (f : α → Nat) : Nat := List.rec (nat_lit 0) (fun a _ rest => Nat.add (f a) rest) items
def length (items : List α) : Nat := List.rec (nat_lit 0) (fun _ _ rest => rest.succ) items
def len (items : List α) : Int := .ofNat (length items)
def sum (items : List Int) : Int := List.rec (.ofNat (nat_lit 0)) (fun a _ rest => add a rest) items
def nonempty (items : List α) : Bool := List.rec false (fun _ _ _ => true) items
def reversed (items : List α) : List α := fold items [] fun rest a => a :: rest
def first (items : List α) : Option α := List.rec none (fun a _ _ => some a) items
def next (items : List α) (default : α) : α := List.rec default (fun a _ _ => a) items
/-- Counting down `n` lets the kernel reuse its work on one list. The test keeps a huge `n` from costing more. -/
def skip (n : Nat) (items : List α) : List α :=
  Bool.rec [] (Nat.rec items (fun _ rest => List.rec [] (fun _ tail _ => tail) rest) n)
    (Bool.rec (Nat.ble n (length items)) true (Nat.ble n (nat_lit 128)))
def keep (n : Nat) (items : List α) : List α :=
  List.rec (motive := fun _ => Nat → List α) (fun _ => []) (fun a _ rest n => Nat.rec [] (fun m _ => a :: rest m) n) items n
/-- Where a slice starts or ends: negative numbers count from the back. -/
def place (items : List α) (i : Int) : Nat := Int.rec (fun n => n) (fun n => Nat.sub (length items) n.succ) i
def drop (items : List α) (start : Int) : List α := skip (place items start) items
def take (items : List α) (stop : Int) : List α := keep (place items stop) items
def slice (items : List α) (start stop : Int) : List α := skip (place items start) (take items stop)
def times (items : List α) (n : Int) : List α := Nat.rec [] (fun _ rest => append items rest) (natural n)
def zip (lefts : List α) (rights : List β) : List (α × β) :=
  List.rec (motive := fun _ => List β → List (α × β)) (fun _ => [])
    (fun a _ rest others => List.rec [] (fun b tail _ => (a, b) :: rest tail) others) lefts rights
/-- The numbers from 0 to `n - 1`. -/
def below (n : Nat) : List Nat := Nat.rec [] (fun left rest => Nat.sub n left.succ :: rest) n
def range (start stop : Int) : List Int :=
  Int.rec (fun first => Nat.rec [] (fun left rest => .ofNat (Nat.sub (natural stop) left.succ) :: rest) (Nat.sub (natural stop) first))
    (fun _ => Nat.rec [] (fun left rest => sub stop (.ofNat left.succ) :: rest) (natural (sub stop start))) start
def stride (start stop step : Int) : List Int :=
  map (below (natural (negate (div (sub start stop) step)))) fun n => add start (mul (.ofNat n) step)
def enumerate (items : List α) : List (Int × α) :=
  List.rec (motive := fun _ => Nat → List (Int × α)) (fun _ => []) (fun a _ rest n => (.ofNat n, a) :: rest n.succ) items (nat_lit 0)
/-- The index of the first item to pass the test, or -1. -/
def position (items : List α) (test : α → Bool) : Int :=
  List.rec (motive := fun _ => Nat → Int) (fun _ => .negSucc (nat_lit 0))
    (fun a _ rest n => Bool.rec (rest n.succ) (.ofNat n) (test a)) items (nat_lit 0)
def set (items : List α) (n : Nat) (item : α) : List α :=
  List.rec (motive := fun _ => Nat → List α) (fun _ => [])
    (fun a tail rest n => Bool.rec (a :: rest (Nat.sub n (nat_lit 1))) (item :: tail) (Nat.beq n (nat_lit 0))) items n
/-- `k n`, with `n` evaluated first. The kernel remembers its work by the text of each term, so equal numbers now share it. -/
def evaluated (n : Nat) (k : Nat → β) : β := Nat.rec (k (nat_lit 0)) (fun m _ => k m.succ) n
/-- The items in order of their ranks. Ties keep their order. -/
def sorted (ranked : List (Int × α)) : List α :=
  let insert (new : Int × α) (others : List (Int × α)) : List (Int × α) :=
    List.rec [new] (fun old tail rest => Bool.rec (old :: rest) (new :: old :: tail) (le new.1 old.1)) others
  map (List.rec [] (fun new _ rest => insert new rest) ranked) (·.2)
def absent (value : Option α) : Bool := Option.rec true (fun _ => false) value
/-- What follows a loop that may have returned. -/
def afterLoop (returned : Option α) (leave : α → β) (goOn : β) : β := Option.rec goOn leave returned

@[simp] theorem and_eq (a b) : and a b = (a && b) := by cases a <;> rfl
@[simp] theorem or_eq (a b) : or a b = (a || b) := by cases a <;> rfl
@[simp] theorem not_eq (a) : not a = !a := by cases a <;> rfl
theorem both {a b} (h : and a b = true) : a = true ∧ b = true := by cases a; cases h; exact ⟨rfl, h⟩
@[simp] theorem ite_true (a b : α) : ite true a b = a := rfl
@[simp] theorem ite_false (a b : α) : ite false a b = b := rfl

/-- A type of the model language. The kernel is lazy, so `force a k` evaluates `a` before it gives `k a`. -/
class Value (α : Type) where
  same : α → α → Bool
  force : α → (α → Bool) → Bool
  blank : α
  same_iff : ∀ a b, same a b = true ↔ a = b
  force_eq : ∀ a k, force a k = k a
export Value (same force blank same_iff force_eq)
attribute [simp] same_iff force_eq

instance : Value Unit := ⟨fun _ _ => true, fun a k => k a, (), by simp, fun _ _ => rfl⟩
instance : Value Nat where
  same := Nat.beq
  force := evaluated
  blank := nat_lit 0
  same_iff := by simp
  force_eq n _ := by cases n <;> rfl
instance : Value Bool where
  same a b := Bool.rec (not b) b a
  force a k := Bool.rec (k false) (k true) a
  blank := false
  same_iff := by decide
  force_eq a _ := by cases a <;> rfl
instance : Value Int where
  same a b := Int.rec (fun m => Int.rec (Nat.beq m) (fun _ => false) b) (fun m => Int.rec (fun _ => false) (Nat.beq m) b) a
  force a k := Int.rec (evaluated · fun n => k (.ofNat n)) (evaluated · fun n => k (.negSucc n)) a
  blank := .ofNat (nat_lit 0)
  same_iff a b := by cases a <;> cases b <;> simp <;> omega
  force_eq a _ := by rcases a with (_ | _) | (_ | _) <;> rfl
instance [Value α] [Value β] : Value (α × β) where
  same a b := and (same a.1 b.1) (same a.2 b.2)
  force pair k := force pair.1 fun a => force pair.2 fun b => k (a, b)
  blank := (blank, blank)
  same_iff := by simp
  force_eq := by simp
instance [Value α] : Value (List α) where
  same items := List.rec (fun others => not (nonempty others))
    (fun a _ rest others => List.rec false (fun b tail _ => and (same a b) (rest tail)) others) items
  force items := List.rec (fun k => k []) (fun a _ rest k => force a fun a => rest fun tail => k (a :: tail)) items
  blank := []
  same_iff items := by induction items <;> intro others <;> cases others <;> simp_all [nonempty]
  force_eq items := by induction items <;> simp_all

/-- A record is a value because the tuple of its fields is one. -/
@[reducible] def Value.via [Value β] (fields : α → β) (build : β → α)
    (back : ∀ a, build (fields a) = a := by exact fun _ => rfl) : Value α where
  same a b := same (fields a) (fields b)
  force a k := force (fields a) fun forced => k (build forced)
  blank := build blank
  same_iff a b := (same_iff ..).trans ⟨fun h => by rw [← back a, h, back], congrArg fields⟩
  force_eq := by simp [back]

instance [Value α] : Value (Option α) :=
  .via (Option.rec [] fun a => [a]) (first (α := α)) fun a => by cases a <;> rfl

variable [Value α]
def nth (items : List α) (n : Nat) : α := List.rec blank (fun a _ _ => a) (skip n items)
def get (items : List α) (i : Int) : α :=
  Int.rec (fun n => Nat.rec (nth items (nat_lit 0)) (fun m _ => nth items m.succ) n) (nth (reversed items)) i
def unwrap (value : Option α) : α := Option.rec blank (fun a => a) value
def has (items : List α) (item : α) : Bool := any items (same item)
def within (item : α) (items : List α) : Bool := has items item
def differs (a b : α) : Bool := not (same a b)
def count (items : List α) (item : α) : Int := len (filter items (same item))
def index (items : List α) (item : α) : Int := position items (same item)

end Py
open Py (Value)

/-! Inside `open Python`, numbers are integers and the usual notation means the operations above. -/
namespace Python
open Lean (Syntax Macro mkCIdent)

def operators : List (String × Lean.Name) :=
  [("+", ``Py.add), ("-", ``Py.sub), ("*", ``Py.mul), ("/", ``Py.div), ("%", ``Py.mod), ("<", ``Py.lt), ("≤", ``Py.le),
   (">", ``Py.gt), ("≥", ``Py.ge), ("==", ``Py.same), ("!=", ``Py.differs), ("∈", ``Py.within), ("++", ``Py.append),
   ("&&", ``Py.and), ("||", ``Py.or)]
@[noinline] def call (name : Lean.Name) (arguments : Array Syntax) : Lean.MacroM Syntax :=
  pure (.node .none `Lean.Parser.Term.app #[mkCIdent name, Lean.mkNullNode arguments])

@[scoped macro «term_+_», scoped macro «term_-_», scoped macro «term_*_», scoped macro «term_/_», scoped macro «term_%_»,
  scoped macro «term_<_», scoped macro «term_≤_», scoped macro «term_>_», scoped macro «term_≥_», scoped macro «term_==_»,
  scoped macro «term_!=_», scoped macro «term_∈_», scoped macro «term_++_», scoped macro «term_&&_», scoped macro «term_||_»]
def binary : Macro
  | .node _ _ #[left, .atom _ symbol, right] => call ((operators.lookup symbol).getD .anonymous) #[left, right]
  | _ => Lean.Macro.throwUnsupported
@[scoped macro «term-_»] def minus : Macro := fun term => call ``Py.negate #[term[1]]
@[scoped macro «term!_»] def negation : Macro := fun term => call ``Py.not #[term[1]]
@[scoped macro termIfThenElse] def choice : Macro := fun term => call ``Py.ite #[term[1], term[3], term[5]]
@[scoped macro «term__[_]»] def item : Macro := fun term => call ``Py.get #[term[0], term[2]]
@[scoped macro num] def number : Macro := fun term =>
  call ``Int.ofNat #[.node .none ``rawNatLit #[.atom .none "nat_lit", term]]
end Python
