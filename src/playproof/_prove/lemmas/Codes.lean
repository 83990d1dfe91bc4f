/-! ## Values as the digits of one number, lowest first -/

/-- `read` takes a value from a code, and `rest` gives the digits after it. Numbers are `width` bits wide.
`spells width a k code` tests that the code starts with `a`, without building a value, and that `k` holds of the rest. -/
class Coded (α : Type) where
  read : Nat → Nat → α
  rest : Nat → Nat → Nat
  spells : Nat → α → (Nat → Bool) → Nat → Bool
  sound {width a k code} : spells width a k code = true → read width code = a ∧ k (rest width code) = true

namespace Coded
variable {α β : Type} [Coded α] [Coded β]

def digit (width code : Nat) : Nat := Nat.mod code (Nat.shiftLeft (nat_lit 1) width)
def starts (width n : Nat) (k : Nat → Bool) (code : Nat) : Bool :=
  Bool.rec false (k (Nat.shiftRight code width)) (Nat.beq (Nat.mod code (Nat.shiftLeft (nat_lit 1) width)) n)
theorem starts_sound {width n k code} (h : starts width n k code = true) : digit width code = n ∧ k (Nat.shiftRight code width) = true :=
  ⟨Nat.eq_of_beq_eq_true (Py.both h).1, (Py.both h).2⟩

instance : Coded Unit := ⟨fun _ _ => (), fun _ code => code, fun _ _ k => k, fun h => ⟨rfl, h⟩⟩
instance : Coded Bool where
  read _ code := Nat.beq (digit (nat_lit 1) code) (nat_lit 1)
  rest _ code := Nat.shiftRight code (nat_lit 1)
  spells _ a := starts (nat_lit 1) (Bool.rec (nat_lit 0) (nat_lit 1) a)
  sound {_ a _ _} h := ⟨by rw [(starts_sound h).1]; cases a <;> rfl, (starts_sound h).2⟩
/-- The lowest bit is the sign. -/
def signed (n : Nat) : Int :=
  Bool.rec (.negSucc (Nat.div n (nat_lit 2))) (.ofNat (Nat.div n (nat_lit 2))) (Nat.beq (Nat.mod n (nat_lit 2)) (nat_lit 0))
instance : Coded Int where
  read width code := signed (digit width.succ code)
  rest width code := Nat.shiftRight code width.succ
  spells width a := starts width.succ (Int.rec (Nat.mul (nat_lit 2)) (fun n => (Nat.mul (nat_lit 2) n).succ) a)
  sound {_ a _ _} h := by
    refine ⟨?_, (starts_sound h).2⟩
    rw [(starts_sound h).1, signed]
    cases a with simp only [Nat.mul_eq, Nat.succ_eq_add_one, show ∀ n, Nat.div n 2 = n / 2 from fun _ => rfl, show ∀ n, Nat.mod n 2 = n % 2 from fun _ => rfl]
    | ofNat n => rw [show 2 * n % 2 = 0 by omega]; exact congrArg Int.ofNat (by omega)
    | negSucc n => rw [show (2 * n + 1) % 2 = 1 by omega]; exact congrArg Int.negSucc (by omega)
instance : Coded Picture where
  read _ code := ⟨digit (nat_lit 16384) code, digit (nat_lit 16384) (Nat.shiftRight code (nat_lit 16384))⟩
  rest _ code := Nat.shiftRight (Nat.shiftRight code (nat_lit 16384)) (nat_lit 16384)
  spells _ a k := starts (nat_lit 16384) a.mask (starts (nat_lit 16384) a.colours k)
  sound h := have ⟨mask, h⟩ := starts_sound h; have ⟨colours, h⟩ := starts_sound h; ⟨by rw [mask, colours], h⟩
instance : Coded (α × β) where
  read width code := (read width code, read width (rest α width code))
  rest width code := rest β width (rest α width code)
  spells width pair k := spells width pair.1 (spells width pair.2 k)
  sound h := have ⟨first, h⟩ := sound h; have ⟨second, h⟩ := sound h; ⟨Prod.ext first second, h⟩

def readItems (width count : Nat) : Nat → List α :=
  Nat.rec (fun _ => []) (fun _ later code => read width code :: later (rest α width code)) count
def afterItems (α : Type) [Coded α] (width count : Nat) : Nat → Nat :=
  Nat.rec (fun code => code) (fun _ later code => later (rest α width code)) count
def spellsItems (width : Nat) (items : List α) (k : Nat → Bool) : Nat → Bool := List.rec k (fun a _ later => spells width a later) items
instance : Coded (List α) where
  read width code := readItems width (digit width code) (Nat.shiftRight code width)
  rest width code := afterItems α width (digit width code) (Nat.shiftRight code width)
  spells width items k := starts width (Py.length items) (spellsItems width items k)
  sound {width items k code} h := by
    have ⟨count, spelt⟩ := starts_sound h
    rw [count]
    clear h count
    generalize Nat.shiftRight code width = code at spelt
    induction items generalizing code with
    | nil => exact ⟨rfl, spelt⟩
    | cons a tail ih =>
      have ⟨first, spelt⟩ := sound spelt
      have ⟨others, spelt⟩ := ih _ spelt
      exact ⟨show read width code :: readItems width (Py.length tail) _ = _ by rw [first, others], spelt⟩

/-- A record is coded as the tuple of its fields. `direct` spells them without building that tuple. -/
@[reducible] def via {γ : Type} (fields : γ → β) (build : β → γ) (direct : Nat → γ → (Nat → Bool) → Nat → Bool)
    (same : ∀ width a k, direct width a k = spells width (fields a) k := by exact fun _ _ _ => rfl)
    (back : ∀ a, build (fields a) = a := by exact fun _ => rfl) : Coded γ where
  read width code := build (read width code)
  rest := rest β
  spells := direct
  sound h := by rw [same] at h; exact ⟨by rw [(sound h).1, back], (sound h).2⟩

instance : Coded (Option α) :=
  via (Option.rec [] fun a => [a]) (Py.first (α := α)) _ (fun _ _ _ => rfl) fun a => by cases a <;> rfl

end Coded
