/-! ## Goals that make demands of cells -/

namespace Py
variable {α : Type}
@[simp] theorem skip_eq (n) (items : List α) : skip n items = items.drop n := by
  rw [skip, length_eq]
  cases short : Bool.rec (motive := fun _ => Bool) (Nat.ble n items.length) true (Nat.ble n 128)
  · refine (List.drop_eq_nil_of_le (Nat.le_of_not_le fun le => ?_)).symm
    rw [Nat.ble_eq_true_of_le le] at short
    generalize Nat.ble n 128 = small at short
    cases small <;> cases short
  clear short
  induction n with
  | zero => rfl
  | succ n ih => rw [← List.tail_drop, ← ih]; dsimp only; generalize Nat.rec (motive := fun _ => List α) .. = rest; cases rest <;> rfl
theorem set_eq (items : List α) (n item) : set items n item = items.set n item := by
  induction items generalizing n with
  | nil => rfl
  | cons a _ ih => cases n; rfl; exact congrArg _ (ih _)
theorem nth_eq [Value α] {items : List α} {n} (h : n < items.length) : nth items n = items[n] := by
  rw [nth, skip_eq, List.drop_eq_getElem_cons h]
theorem get_eq [Value α] {items : List α} {n} (h : n < items.length) : get items (.ofNat n) = items[n] :=
  (evaluated_eq n (nth items)).trans (nth_eq h)
/-- An index that passes `0 <= index < len(items)` is a position in the list. -/
theorem inside {items : List α} {i} (h : and (le (.ofNat 0) i) (lt i (len items)) = true) :
    ∃ n, n < items.length ∧ i = .ofNat n := by
  cases i with
  | negSucc => cases h
  | ofNat n => exact ⟨n, length_eq items ▸ Nat.le_of_ble_eq_true (both h).2, rfl⟩
end Py

namespace Library
theorem put_eq (values : List Int) (n value) : put values (.ofNat n) value = values.set n value := Py.set_eq ..

theorem meets_each {values demands demand} (h : meets values demands = true) (listed : demand ∈ demands) :
    ∃ n, ∃ inside : n < values.length, demand.cell = .ofNat n ∧ values[n] ∈ demand.allowed := by
  rw [meets, Py.all_eq, List.all_eq_true] at h
  have ⟨inside, allowed⟩ := Py.both (h demand listed)
  have ⟨n, less, same⟩ := Py.inside inside
  rw [same] at allowed
  exact ⟨n, less, same, Py.get_eq less ▸ Py.has_iff.1 allowed⟩
end Library

/-- A win needs `cells` to meet `demands`. -/
structure Game.Demanding {Board State : Type} (game : Game Board State) (level : Level Board State) where
  cells : State → List Int
  demands : List Library.Demand
  needed : ∀ state, game.wins level.board state = true → Library.meets (cells state) demands = true

namespace Game.Demanding
variable {Board State : Type} {game : Game Board State} {level : Level Board State} (goal : game.Demanding level)

/-- One demand on the cell allows only values that other demands on it forbid. -/
def clashAt (cell : Int) : Bool :=
  Py.any goal.demands fun one => Py.and (Py.same one.cell cell) <| Py.all one.allowed fun value =>
    Py.any goal.demands fun other => Py.and (Py.same other.cell cell) (Py.not (Py.has other.allowed value))

theorem clash {start} (cell) (h : goal.clashAt cell = true) : game.Excludes level start none := fun inputs win => by
  simp only [clashAt, Py.any_eq, Py.all_eq, Py.and_eq, Py.not_eq, List.any_eq_true, List.all_eq_true, Bool.and_eq_true,
    Py.same_iff, Bool.not_eq_true'] at h
  have ⟨one, listed, here, forbidden⟩ := h
  have ⟨n, _, position, allowed⟩ := Library.meets_each (goal.needed _ win) listed
  have ⟨other, listed, there, refuses⟩ := forbidden _ allowed
  have ⟨m, _, elsewhere, allowed⟩ := Library.meets_each (goal.needed _ win) listed
  obtain rfl : n = m := Int.ofNat.inj (position.symm.trans (here.trans (there.symm.trans elsewhere)))
  cases refuses.symm.trans (Py.has_iff.2 allowed)

end Game.Demanding
