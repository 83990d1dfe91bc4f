/-! ## Moves that rearrange cells conserve every count -/

namespace Library
theorem tally_swap (values first second) : tally (swap values first second) = tally values := by
  rw [swap]
  cases inside : Py.and _ _; rfl
  obtain ⟨m, first, rfl⟩ := Py.inside (Py.both inside).1
  obtain ⟨n, second, rfl⟩ := Py.inside (Py.both inside).2
  rw [Py.ite_true, put_eq, put_eq, Py.get_eq first, Py.get_eq second]
  exact funext fun test => (List.set_set_perm first second).countP_eq test

theorem tally_fold {α : Type} (items : List α) {turn} (h : ∀ values item, tally (turn values item) = tally values) (values) :
    tally (Py.fold items values turn) = tally values := by
  induction items generalizing values with | nil => rfl | cons item _ ih => exact (ih _).trans (h values item)
theorem tally_rotate (values ring) : tally (rotate values ring) = tally values :=
  tally_fold _ (fun _ _ => tally_swap ..) values
theorem tally_permute (values rings) : tally (permute values rings) = tally values :=
  tally_fold _ tally_rotate values
end Library

namespace Game.Demanding
variable {Board State : Type} {game : Game Board State} {level : Level Board State} (goal : game.Demanding level)

/-- More cells need one of these values than the level has of them. -/
def shortOf (values : List Int) : Bool :=
  Nat.blt (Py.length (Py.filter (goal.cells level.fresh) (Py.has values))) <|
    Py.length <| Py.filter (Py.below (Py.length (goal.cells level.fresh))) fun cell =>
      Py.any goal.demands fun demand => Py.and (Py.same demand.cell (.ofNat cell)) (Py.all demand.allowed (Py.has values))

theorem shortage {start} (values)
    (conserved : ∀ state action, tally (goal.cells (apply game.rules level.board state action)) = tally (goal.cells state))
    (reset : ∀ state, goal.cells (game.enter level.board level.fresh state) = goal.cells level.fresh)
    (h : Py.and (Py.same (goal.cells start) (goal.cells level.fresh)) (goal.shortOf values) = true) :
    game.Excludes level start none := fun inputs win => by
  have ⟨begins, short⟩ := Py.both h
  have kept := run_invariant (game := game) (level := level) (fun _ state => tally (goal.cells state) = tally (goal.cells level.fresh))
    (congrArg tally ((Py.same_iff ..).1 begins)) (fun _ state input before => by
      rcases step_cases (game := game) (level := level) state input with h | h | ⟨_, _, h⟩ <;> simp only [h, before, reset, conserved]) inputs
  have met := goal.needed _ win
  generalize goal.cells (game.run level start inputs) = cells at kept met
  have size : cells.length = (goal.cells level.fresh).length := by simpa [tally] using congrFun kept fun _ => true
  have count : cells.countP _ = (goal.cells level.fresh).countP _ := congrFun kept (Py.has values)
  have listed : cells = (List.range cells.length).map (Py.nth cells) :=
    List.ext_getElem (by simp) fun n inside _ => by simp [Py.nth_eq inside]
  simp only [shortOf, Nat.blt_eq, Py.length_eq, Py.filter_eq, Py.below_eq, ← List.countP_eq_length_filter, ← count, ← size] at short
  rw (occs := [1]) [listed] at short
  rw [List.countP_map] at short
  refine absurd short (Nat.not_lt.2 (List.countP_mono_left fun cell _ needs => ?_))
  simp only [Py.any_eq, Py.all_eq, Py.and_eq, List.any_eq_true, List.all_eq_true, Bool.and_eq_true, Py.same_iff] at needs
  have ⟨demand, demanded, here, within⟩ := needs
  have ⟨n, inside, position, allowed⟩ := Library.meets_each met demanded
  obtain rfl : n = cell := Int.ofNat.inj (position.symm.trans here)
  exact within _ (Py.nth_eq inside ▸ allowed)

end Game.Demanding
