/-! ## Moves that advance cells round a cycle

Such moves commute, so only how often each is played matters. One kind of certificate gives
invariants modulo the period and lower bounds. -/

namespace Cycles
open Library (Demand advance)

/-- The cells that a move advances. A cell listed twice advances twice. -/
abbrev Move := List Int

def hits (move : Move) (cell : Nat) : Nat := Py.total move fun listed => Py.ite (Py.same listed (.ofNat cell)) (nat_lit 1) (nat_lit 0)
def load (play : List Move) (cell : Nat) : Nat := Py.total play (hits · cell)
def allBelow (n : Nat) (test : Nat → Bool) : Bool := Nat.rec true (fun i rest => Py.and (test i) rest) n

/-- A cell, its weight in a sum, and how many advances it needs. -/
structure Term where
  (cell weight need : Nat)

inductive Reason
  /-- Each cell needs at least `need` advances, and no move supplies more weight than `cap`. -/
  | bound (cap : Nat) (terms : List Term)
  /-- Each cell needs exactly `need`, modulo the period. Every move keeps the weighted sum; the needs do not. -/
  | invariant (terms : List Term)
  /-- Cases on how often a move is played, modulo the period. -/
  | onMove (move : Move) (next : Nat → Reason)
  /-- Cases on how far a cell advances, modulo the period. Those that the goal forbids are skipped. -/
  | onCell (cell : Nat) (next : Nat → Reason)

/-- Branches as a list. A missing one is a reason that always fails. -/
def cases (reasons : List Reason) (i : Nat) : Reason := Py.next (Py.skip i reasons) (.invariant [])

def weigh (terms : List Term) (amount : Term → Nat) : Nat := Py.total terms fun term => Nat.mul term.weight (amount term)
def supply (terms : List Term) (move : Move) : Nat := weigh terms fun term => hits move term.cell

/-- The further arguments are the moves still free, which advances of which cell would do, and the moves spent. -/
def Reason.check (period : Nat) (limit : Option Nat) (reason : Reason) : List Move → (Nat → Nat → Bool) → Nat → Bool :=
  reason.rec
    (fun cap terms free fits spent =>
      limit.any (fun n => Nat.blt (cap * n) (cap * spent + weigh terms (·.need))) &&
      Py.all terms (fun term => allBelow term.need fun fewer => !fits term.cell fewer) &&
      Py.all free fun move => Nat.ble (supply terms move) cap)
    (fun terms free fits _ =>
      !Nat.beq (weigh terms (·.need) % period) 0 &&
      Py.all terms (fun term => allBelow period fun other => Nat.beq other term.need || !fits term.cell other) &&
      Py.all free fun move => Nat.beq (supply terms move % period) 0)
    (fun move _ next free fits spent => Py.force (Py.filter free (!Py.same move ·)) fun free => allBelow period fun n =>
      next n free (fun cell more => Py.force (Nat.mod (Nat.add (Nat.mul n (hits move cell)) more) period) (fits cell)) (spent + n))
    (fun cell _ next free fits spent => allBelow period fun n =>
      !fits cell n || next n free (fun other more => (!Nat.beq other cell || Nat.beq more n) && fits other more) spent)

@[simp] theorem total_nil {α} (f : α → Nat) : Py.total [] f = 0 := rfl
@[simp] theorem total_cons {α} (a : α) (items f) : Py.total (a :: items) f = f a + Py.total items f := rfl

theorem allBelow_each {n test} (h : allBelow n test = true) (i) (less : i < n) : test i = true := by
  induction less with
  | refl => exact (Py.both h).1
  | step _ ih => exact ih (Py.both h).2

/-- All the copies of one move can be taken out of a play. -/
theorem extract (move : Move) (play : List Move) : ∃ n, play.length = n + (play.filter (!Py.same move ·)).length ∧
    ∀ cell, load play cell = n * hits move cell + load (play.filter (!Py.same move ·)) cell := by
  induction play with
  | nil => exact ⟨0, rfl, by simp⟩
  | cons first play ih =>
    have ⟨n, length, loads⟩ := ih
    simp only [load] at loads
    cases same : Py.same move first <;> simp only [load, List.filter, same, Bool.not_true, Bool.not_false, total_cons, List.length_cons, loads]
    · exact ⟨n, by omega, fun _ => by omega⟩
    · exact ⟨n + 1, by omega, fun _ => by rw [Nat.succ_mul, (Py.same_iff ..).1 same]; omega⟩

theorem weigh_load (terms play) : weigh terms (load play ·.cell) = Py.total play (supply terms) := by
  induction play with
  | nil => induction terms with | nil => rfl | cons _ _ ih => exact (Nat.zero_add _).trans ih
  | cons move play ih =>
    rw [total_cons, ← ih]; clear ih
    induction terms with
    | nil => rfl
    | cons _ _ ih => simp only [weigh, supply, load, total_cons, Nat.mul_eq, Nat.mul_add] at ih ⊢; omega

theorem total_le {α} {items : List α} {f g} (h : ∀ a ∈ items, f a ≤ g a) : Py.total items f ≤ Py.total items g := by
  induction items with
  | nil => exact Nat.le_refl _
  | cons a _ ih => exact Nat.add_le_add (h a (.head _)) (ih fun b listed => h b (.tail _ listed))
theorem total_mod {α} {items : List α} {f g k} (h : ∀ a ∈ items, f a % k = g a % k) : Py.total items f % k = Py.total items g % k := by
  induction items with
  | nil => rfl
  | cons a _ ih => rw [total_cons, total_cons, Nat.add_mod, h a (.head _), ih fun b listed => h b (.tail _ listed), ← Nat.add_mod]
theorem total_const {α} (items : List α) (c) : Py.total items (fun _ => c) = c * items.length := by
  induction items with | nil => rfl | cons _ _ ih => exact (Nat.add_comm ..).trans (congrArg (· + c) ih)

theorem Reason.sound {period limit} (positive : 0 < period) (reason : Reason) : ∀ {free fits spent} (play : List Move),
    reason.check period limit free fits spent = true → (∀ move ∈ play, move ∈ free) →
    (∀ cell, fits cell (load play cell % period) = true) → ∃ n, limit = some n ∧ n < spent + play.length := by
  induction reason with (intro free fits spent play h legal won)
  | bound cap terms =>
    simp only [check, Bool.and_eq_true, Py.all_eq, List.all_eq_true, Option.any_eq_true, Nat.blt_eq, Nat.ble_eq] at h
    have ⟨⟨⟨n, claimed, large⟩, needs⟩, caps⟩ := h
    have low : weigh terms (·.need) ≤ weigh terms (load play ·.cell) :=
      total_le fun term listed => Nat.mul_le_mul_left _ <| Nat.le_of_not_lt fun less => by
        simpa [won] using allBelow_each (needs term listed) _ (Nat.lt_of_le_of_lt (Nat.mod_le _ period) less)
    have high := total_le fun move played => caps move (legal move played)
    rw [total_const, ← weigh_load] at high
    exact ⟨n, claimed, Nat.lt_of_mul_lt_mul_left (a := cap) (by rw [Nat.mul_add]; omega)⟩
  | invariant terms =>
    simp only [check, Bool.and_eq_true, Py.all_eq, List.all_eq_true, Nat.beq_eq] at h
    have ⟨⟨broken, needs⟩, kept⟩ := h
    have needed : weigh terms (·.need) % period = weigh terms (load play ·.cell) % period := total_mod fun term listed => by
      have exactly : load play term.cell % period = term.need := by
        simpa [won] using allBelow_each (needs term listed) _ (Nat.mod_lt (load play term.cell) positive)
      simp [← exactly]
    have supplied := total_mod (g := fun _ => 0) fun move played => (kept move (legal move played)).trans (Nat.zero_mod period).symm
    simp [needed, weigh_load, supplied, total_const] at broken
  | onMove move next ih =>
    simp only [check, Py.force_eq] at h ih
    have ⟨n, length, loads⟩ := extract move play
    have ⟨m, claimed, less⟩ := ih (n % period) (play.filter (!Py.same move ·)) (allBelow_each h _ (Nat.mod_lt n positive))
      (by rw [Py.filter_eq]; exact fun _ kept => List.mem_filter.2 ((List.mem_filter.1 kept).imp_left (legal _)))
      (fun cell => by
        show fits cell ((n % period * _ + _ % period) % period) = true
        rw [← won cell, loads, Nat.add_mod_mod, Nat.add_mod, Nat.mod_mul_mod, ← Nat.add_mod])
    exact ⟨m, claimed, by have := Nat.mod_le n period; omega⟩
  | onCell cell next ih =>
    have h := allBelow_each h _ (Nat.mod_lt (load play cell) positive)
    rw [won] at h
    refine ih _ play h legal fun other => ?_
    cases same : Nat.beq other cell
    · exact won other
    · rw [Nat.eq_of_beq_eq_true same, won, Nat.beq_refl]; rfl

/-- A level as plain numbers. -/
structure Puzzle where
  period : Nat
  phases : List Nat
  moves : List Move
  demands : List Demand

namespace Puzzle
variable (puzzle : Puzzle)

def fits (cell more : Nat) : Bool :=
  Py.all (Py.filter puzzle.demands fun demand => Py.same demand.cell (.ofNat cell)) fun demand =>
    Py.has demand.allowed (.ofNat (Nat.mod (Nat.add (Py.nth puzzle.phases cell) more) puzzle.period))

def accepts (limit : Option Nat) (reason : Reason) : Bool :=
  Py.and (Nat.blt 0 puzzle.period) (reason.check puzzle.period limit puzzle.moves puzzle.fits 0)

/-- The phases once each cell has advanced by its load. -/
def after (loads : Nat → Nat) : List Int := puzzle.phases.mapIdx fun cell phase => .ofNat ((phase + loads cell) % puzzle.period)

theorem advance_after (move loads) :
    advance (puzzle.after loads) move (.ofNat puzzle.period) = puzzle.after fun cell => loads cell + hits move cell := by
  induction move generalizing loads with
  | nil => rfl
  | cons first rest ih =>
    suffices once : advance (puzzle.after loads) [first] (.ofNat puzzle.period) = puzzle.after fun cell => loads cell + hits [first] cell by
      refine (congrArg (advance · rest _) once).trans ((ih _).trans ?_)
      simp only [hits, total_cons, total_nil, Nat.add_zero, Nat.add_assoc]
    cases first with
    | negSucc => rfl
    | ofNat n =>
      refine (Library.put_eq ..).trans (List.ext_getElem (by simp [after]) fun cell inside _ => ?_)
      rw [List.length_set] at inside
      rw [List.getElem_set]
      split
      next same =>
        subst same
        rw [Py.get_eq inside]
        simp only [after, List.getElem_mapIdx, hits, total_cons, total_nil, (Py.same_iff (Int.ofNat n) _).2 rfl]
        exact congrArg Int.ofNat (Nat.mod_add_mod ..)
      next other =>
        have differs : Py.same (Int.ofNat n) (.ofNat cell) = false := Bool.eq_false_iff.2 fun h => other (Nat.eq_of_beq_eq_true h)
        simp only [after, List.getElem_mapIdx, hits, total_cons, total_nil, differs]; rfl

end Puzzle

variable {Board State : Type} (level : Level Board State) (cells : State → List Int) (period : Int)

/-- The one move that these rules make of each action. -/
structure Effect (rules : List (Rule Board State)) where
  move : Library.Action → Move
  sound : ∀ state action, cells (Game.apply rules level.board state action) = advance (cells state) (move action) period

variable {level cells period} {rule : Rule Board State} {rules : List (Rule Board State)}

def Effect.done : Effect level cells period [] := ⟨fun _ => [], fun _ _ => rfl⟩

def Effect.keeps (kept : ∀ board state action, cells (rule.effect board state action) = cells state)
    (rest : Effect level cells period rules) : Effect level cells period (rule :: rules) :=
  ⟨rest.move, fun state action => (rest.sound _ action).trans (congrArg (advance · _ _) (Game.fire_keeps cells (kept _ · action) state))⟩

def Effect.advances (move : Board → State → Library.Action → Move)
    (guard : ∀ state action, rule.guard level.board state action = rule.guard level.board level.fresh action)
    (effect : ∀ state action, cells (rule.effect level.board state action) = advance (cells state) (move level.board level.fresh action) period)
    (rest : Effect level cells period rules) : Effect level cells period (rule :: rules) := by
  refine ⟨fun action => Py.append (Py.ite (rule.guard level.board level.fresh action) (move level.board level.fresh action) [])
    (rest.move action), fun state action => (rest.sound (Game.fire rule level.board state action) action).trans ?_⟩
  rw [Game.fire, guard]
  cases rule.guard level.board level.fresh action; rfl
  rw [Py.ite_true, Py.ite_true, effect]
  generalize cells state = phases
  induction move level.board level.fresh action generalizing phases with | nil => rfl | cons _ _ ih => exact ih _

/-- The link from a model's own rules and goal to the mechanism. -/
structure Link (game : Game Board State) (level : Level Board State) extends game.Demanding level where
  period : Int
  effect : Effect level cells period game.rules
  blind : ∀ action, effect.move (Game.withoutPlace action) = effect.move action
  targets : ∀ state, game.targets level.board state = game.targets level.board level.fresh
  reset : ∀ state, cells (game.enter level.board level.fresh state) = cells level.fresh

namespace Link
variable {game : Game Board State} (link : Link game level)

def describes (start : State) (puzzle : Puzzle) : Bool :=
  Py.same (link.period, link.demands) (.ofNat puzzle.period, puzzle.demands) &&
  Py.same [link.cells start, link.cells level.fresh] (List.replicate 2 (Py.map puzzle.phases fun phase => .ofNat (phase % puzzle.period))) &&
  Py.all (Game.byTarget (game.targets level.board level.fresh)) fun action => Py.force (link.effect.move action) (Py.has puzzle.moves)

theorem excludes {start limit reason} {puzzle : Puzzle} (accepted : puzzle.accepts limit reason = true)
    (h : link.describes start puzzle = true) : game.Excludes level start limit := fun inputs win => by
  simp only [describes, Bool.and_eq_true, Py.same_iff, Py.all_eq, List.all_eq_true, Py.force_eq, Py.has_iff, Prod.mk.injEq,
    List.replicate, List.cons.injEq] at h
  have ⟨⟨⟨period, demands⟩, begins, fresh, _⟩, moves⟩ := h
  have initial : Py.map puzzle.phases (fun phase => .ofNat (phase % puzzle.period)) = puzzle.after (load []) :=
    List.ext_getElem (by simp [Puzzle.after]) fun _ _ _ => by simp [Puzzle.after, load]
  have ⟨play, length, legal, phases⟩ := Game.run_invariant (game := game) (level := level)
    (fun n state => ∃ play : List Move, play.length ≤ n ∧ (∀ move ∈ play, move ∈ puzzle.moves) ∧ link.cells state = puzzle.after (load play))
    ⟨[], Nat.le_refl _, nofun, begins.trans initial⟩ (fun n state input ⟨play, length, legal, phases⟩ => by
      rcases Game.step_cases (game := game) (level := level) state input with h | h | ⟨acts, _, h⟩ <;> rw [h]
      · exact ⟨play, Nat.le_succ_of_le length, legal, phases⟩
      · exact ⟨[], Nat.zero_le _, nofun, (link.reset state).trans (fresh.trans initial)⟩
      · have listed := moves _ (link.targets state ▸ Game.aim_byTarget state acts)
        refine ⟨_ :: play, Nat.succ_le_succ length, List.forall_mem_cons.2 ⟨listed, legal⟩, ?_⟩
        rw [link.blind, link.effect.sound, phases]
        exact (congrArg _ period).trans ((puzzle.advance_after ..).trans (congrArg _ (funext fun _ => Nat.add_comm ..)))) inputs
  have met := link.needed _ win
  rw [phases, demands] at met
  have ⟨n, claimed, less⟩ := reason.sound (Nat.le_of_ble_eq_true (Py.both accepted).1) play (Py.both accepted).2 legal fun cell => by
    simp only [Puzzle.fits, Py.all_eq, Py.filter_eq, List.all_eq_true, List.mem_filter, Py.same_iff, Py.has_iff]
    intro demand ⟨listed, here⟩
    have ⟨n, inside, position, allowed⟩ := Library.meets_each met listed
    obtain rfl : n = cell := Int.ofNat.inj (position.symm.trans here)
    simp only [Puzzle.after, List.getElem_mapIdx, List.length_mapIdx] at allowed inside
    rw [Py.nth_eq inside]
    rwa [← Nat.add_mod_mod] at allowed
  exact ⟨n, claimed, by omega⟩

end Link
end Cycles
