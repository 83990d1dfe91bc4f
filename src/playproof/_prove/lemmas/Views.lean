/-! ## Forgetting the parts of a state that a win does not depend on -/

namespace Py
theorem neither {a b} (h : or a b = false) : a = false ∧ b = false := by cases a; exact ⟨rfl, h⟩; cases h
theorem nor {a b} (first : a = false) (second : b = false) : or a b = false := by rw [first, second]; rfl
end Py

namespace Game
open Library (Action)
variable {Board State : Type} (game : Game Board State) (level : Level Board State)

/-- Through the view, a step is one of `rules` from the state, or from one that undo can go back to. -/
def Steps (view : State → State) (rules : List (Rule Board State)) (past : State → List State) : Prop :=
  ∀ state input next, next = apply game.rules level.board state (game.aim level state input) →
    past next ⊆ view state :: past state ∧
    ∃ source ∈ view state :: past state, view next = view (apply rules level.board source (game.aim level source input))

/-- `stops` may miss a loss, and `rules` may leave out those that change nothing in view. -/
structure View where
  view : State → State
  stops : State → Bool
  rules : List (Rule Board State)
  past : State → List State
  stops_loses : ∀ state, game.loses level.board state = false → stops (view state) = false
  wins : ∀ state, game.wins level.board (view state) = game.wins level.board state
  enter : ∀ state, view (game.enter level.board level.fresh (view state)) = view (game.enter level.board level.fresh state)
  enter_past : ∀ state, past (game.enter level.board level.fresh state) ⊆ past level.fresh
  steps : game.Steps level view rules past

def View.whole : game.View level :=
  ⟨fun state => state, game.loses level.board, game.rules, fun _ => [], fun _ h => h, fun _ => rfl, fun _ => rfl, nofun,
    fun _ _ _ h => ⟨nofun, _, .head _, h⟩⟩

/-- The second list keeps some rules of the first. These need nothing out of view, and the rest change nothing in it. -/
inductive Thins (view : State → State) (board : Board) : List (Rule Board State) → List (Rule Board State) → Prop
  | done : Thins view board [] []
  | keep {rule all some} : (∀ state action, view (fire rule board (view state) action) = view (fire rule board state action)) →
      Thins view board all some → Thins view board (rule :: all) (rule :: some)
  | drop {rule : Rule Board State} {all some} : (∀ state action, view (rule.effect board state action) = view state) →
      Thins view board all some → Thins view board (rule :: all) some

variable {game level} {view : State → State} {board : Board} {all some : List (Rule Board State)}

theorem Thins.agree (thins : Thins view board all some) (action) {one other} (h : view one = view other) :
    view (apply all board one action) = view (apply some board other action) := by
  induction thins generalizing one other with
  | done => exact h
  | keep blind _ ih => exact ih ((blind ..).symm.trans (h ▸ blind other action))
  | drop idle _ ih => exact ih ((fire_keeps view (idle · action) one).trans h)

/-- A loop of ticks is as blind as its rules: stopping when nothing changes is the same as going on. -/
theorem ticks_blind [Value State] {rule : Rule Board State} (thins : Thins view board all some) (count : Nat)
    (ticks : Board → State → Action → State) (prepare : State → State)
    (loop : ∀ state action, ticks board state action = Py.loop (Py.range (.ofNat (nat_lit 0)) (.ofNat count)) state fun state _ =>
      Py.ite (Py.same (apply all board state action) state) (true, apply all board state action) (false, apply all board state action))
    (effect : ∀ state action, view (rule.effect board state action) = view (ticks board (prepare state) action))
    (guard : ∀ state action, rule.guard board (view state) action = rule.guard board state action)
    (prepared : ∀ state, view (prepare state) = view state) (twice : ∀ state, view (view state) = view state) (state action) :
    view (fire rule board (view state) action) = view (fire rule board state action) := by
  rw [fire, fire, guard]
  cases rule.guard board state action
  · exact twice state
  rw [Py.ite_true, Py.ite_true, effect, effect, loop, loop]
  have agree {one other} (h : view one = view other) := (thins.agree action h).trans (thins.agree action rfl).symm
  generalize Py.range _ _ = items
  generalize ticked : (fun state => apply all board state action) = tick
  simp only [show ∀ state, apply all board state action = tick state from congrFun ticked] at agree ⊢
  have goes_on (items : List Int) (state) :
      (Py.loop items state fun state _ => Py.ite (Py.same (tick state) state) (true, tick state) (false, tick state))
        = Py.fold items state fun state _ => tick state := by
    induction items generalizing state with
    | nil => rfl
    | cons _ rest ih =>
      cases settled : Py.same (tick state) state <;> simp only [Py.loop, Py.fold, settled] at ih ⊢
      · exact ih _
      · rw [(Py.same_iff ..).1 settled]
        clear ih
        induction rest with | nil => rfl | cons _ _ ih => simp only [(Py.same_iff ..).1 settled]; exact ih
  rw [goes_on, goes_on]
  have alike := (prepared (view state)).trans ((twice state).trans (prepared state).symm)
  generalize prepare (view state) = one, prepare state = other at alike
  induction items generalizing one other with | nil => exact alike | cons _ _ ih => exact ih _ _ (agree alike)

variable (twice : ∀ state, view (view state) = view state)
  (targets : ∀ state, game.targets level.board (view state) = game.targets level.board state)
include twice targets

theorem Steps.forward (thins : Thins view level.board game.rules some) : game.Steps level view some fun _ => [] :=
  fun state input _ h => ⟨nofun, _, .head _, by
    rw [h, show game.aim level (view state) input = game.aim level state input by simp only [aim, targets]]
    exact thins.agree _ (twice state).symm⟩

/-- The first rule undoes a step, and the second remembers one. `seen` is the view of an entry in the history. -/
theorem Steps.undoing {Entry : Type} [Value Entry] {undo remember : Rule Board State} (history : State → List Entry) (seen : Entry → State)
    (rules : game.rules = undo :: remember :: all) (thins : Thins view level.board all some)
    (shrinks : Every (fun rule : Rule Board State => ∀ state action, history (rule.effect level.board state action) = history state ∨
      history (rule.effect level.board state action) = Py.skip 1 (history state)) all)
    (restores : ∀ state action, view (undo.effect level.board state action) = seen (Py.get (history state) (.ofNat 0)))
    (key : Int) (due : ∀ state action, undo.guard level.board state action = Py.and (Py.same action.id key) (Py.nonempty (history state)))
    (no_click : Py.same (6 : Int) key = false := by rfl)
    (pops : ∀ state action, history (undo.effect level.board state action) = Py.skip 1 (history state) := by exact fun _ _ => rfl)
    (idle : ∀ state action, view (remember.effect level.board state action) = view state := by exact fun _ _ => rfl)
    (pushes : ∀ state action, Py.map (history (remember.effect level.board state action)) seen = view state :: Py.map (history state) seen := by
      exact fun _ _ => rfl) :
    game.Steps level view some fun state => Py.map (history state) seen := by
  intro state input next h
  simp only [Py.map_eq] at pushes ⊢
  have older (entries : List Entry) : (Py.skip 1 entries).map seen ⊆ entries.map seen := by
    cases entries; exact nofun; exact List.subset_cons_self ..
  have later (state action) : (history (apply all level.board state action)).map seen ⊆ (history state).map seen := by
    clear rules thins
    induction all generalizing state with
    | nil => exact fun _ h => h
    | cons rule rest ih =>
      refine (ih shrinks.2 _).trans ?_
      show (history (Py.ite (rule.guard level.board state action) _ _)).map seen ⊆ _
      cases rule.guard level.board state action
      · exact fun _ h => h
      · rcases shrinks.1 state action with h | h <;> rw [Py.ite_true, h]; exact fun _ h => h; exact older _
  generalize aimed : game.aim level state input = action at h
  have ⟨listed, alike, kept⟩ : view (fire undo level.board state action) ∈ view state :: (history state).map seen ∧
      game.aim level (view (fire undo level.board state action)) input = action ∧
      (history (fire undo level.board state action)).map seen ⊆ (history state).map seen := by
    rw [fire]
    cases fires : undo.guard level.board state action
    · exact ⟨.head _, by rw [← aimed]; simp only [aim, Py.ite_false, targets], fun _ h => h⟩
    have ⟨pressed, any⟩ := Py.both ((due ..).symm.trans fires)
    rw [Py.ite_true, pops, restores]
    refine ⟨.tail _ ?_, ?_, older _⟩
    · generalize history state = entries at any
      cases entries; cases any; exact .head _
    · subst aimed
      cases input with | click => cases no_click.symm.trans pressed | _ => rfl
  rw [rules] at h
  replace h : next = apply all level.board (fire remember level.board (fire undo level.board state action) action) action := h
  generalize fire undo level.board state action = undone at h listed alike kept
  subst h
  refine ⟨(later ..).trans ?_, _, listed, ?_⟩
  · rw [fire]
    cases remember.guard level.board undone action
    · exact List.subset_cons_of_subset _ kept
    · rw [Py.ite_true, pushes]; exact List.cons_subset.2 ⟨listed, List.subset_cons_of_subset _ kept⟩
  · rw [alike]; exact thins.agree _ ((fire_keeps view (idle · action) undone).trans (twice undone).symm)

end Game
