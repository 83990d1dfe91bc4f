/-! ## Certificates for any model: a closed set of states, each labelled with a depth -/

namespace Game
open Library (Action)
variable {Board State : Type} (game : Game Board State) (level : Level Board State)

/-- A list of actions that stands for every input. -/
structure Choices where
  list : List Library.Box → List Action
  covers : ∀ state input, isReset input = false → ∃ action ∈ list (game.targets level.board state),
    apply game.rules level.board state (game.aim level state input) = apply game.rules level.board state action

def Choices.byPixel : game.Choices level := ⟨Game.byPixel, fun state _ h => ⟨_, aim_byPixel state h, rfl⟩⟩

def Choices.byTarget (blind : Every (fun rule => ∀ state id x y target,
    fire rule level.board state ⟨id, x, y, target⟩ = fire rule level.board state ⟨id, 0, 0, target⟩) game.rules) :
    game.Choices level := by
  refine ⟨Game.byTarget, fun state input h => ⟨_, aim_byTarget state h, ?_⟩⟩
  generalize game.aim level state input = action, game.rules = rules at blind
  induction rules generalizing state with
  | nil => rfl
  | cons rule rest ih => exact (ih _ blind.2).trans (congrArg (apply rest level.board · _) (blind.1 state ..))

/-- A way to forget parts of the state that a win does not depend on. `stops` may miss a loss. -/
structure View where
  view : State → State
  stops : State → Bool
  stops_loses : ∀ state, game.loses level.board state = false → stops (view state) = false
  wins : ∀ state, game.wins level.board (view state) = game.wins level.board state
  targets : ∀ state, game.targets level.board (view state) = game.targets level.board state
  enter : ∀ state, view (game.enter level.board level.fresh (view state)) = view (game.enter level.board level.fresh state)
  apply : ∀ state action, view (apply game.rules level.board (view state) action) = view (apply game.rules level.board state action)

def View.whole : game.View level :=
  ⟨fun state => state, game.loses level.board, fun _ h => h, fun _ => rfl, fun _ => rfl, fun _ => rfl, fun _ _ => rfl⟩

variable {game level}

theorem apply_view (view : State → State) (twice : ∀ state, view (view state) = view state) {rules : List (Rule Board State)} {board}
    (each : Every (fun rule => ∀ state action, view (fire rule board (view state) action) = view (fire rule board state action)) rules)
    (state action) : view (apply rules board (view state) action) = view (apply rules board state action) := by
  induction rules generalizing state with
  | nil => exact twice state
  | cons rule rest ih =>
    exact (ih each.2 _).symm.trans ((congrArg (view <| apply rest board · action) (each.1 state action)).trans (ih each.2 _))

def View.successors (view : game.View level) (choices : game.Choices level) (state : State) : List State :=
  view.view (game.enter level.board level.fresh state) :: Py.ite (view.stops state) []
    (Py.map (choices.list (game.targets level.board state)) fun action => view.view (Game.apply game.rules level.board state action))

theorem View.simulates (view : game.View level) (choices state input) :
    view.view (game.step level state input) = view.view state ∨
      view.view (game.step level state input) ∈ view.successors choices (view.view state) := by
  rcases step_cases (game := game) (level := level) state input with h | h | ⟨moves, alive, h⟩ <;> rw [h]
  · exact .inl rfl
  · exact .inr (view.enter state ▸ .head _)
  · have ⟨action, listed, same⟩ := choices.covers state input moves
    refine .inr (.tail _ ?_)
    rw [view.stops_loses state alive, view.targets, same, ← view.apply, Py.ite_false, Py.map_eq]
    exact List.mem_map.2 ⟨action, listed, rfl⟩

end Game

/-- States by number, each with a depth and the numbers of its successors. None of this is trusted. -/
structure Table (State : Type) where
  size : Nat
  state : Nat → State
  depth : Nat → Nat
  next : Nat → Nat → Nat

namespace Table
variable {Board State : Type} [Value State] {game : Game Board State} {level : Level Board State}

/-- Item `i` of numbers that are `bits` wide, packed `perPage` to a page. -/
def item (bits perPage : Nat) (pages : List Nat) (i : Nat) : Nat :=
  Nat.mod (Nat.shiftRight (Py.nth pages (Nat.div i perPage)) (Nat.mul bits (Nat.mod i perPage))) (Nat.shiftLeft (nat_lit 1) bits)

variable (table : Table State) (view : game.View level) (choices : game.Choices level) (limit : Option Nat)

def reached (depth : Nat) : Bool := Option.rec false (Nat.ble · depth) limit

def lists (depth : Nat) (state : State) (row : Nat) : Bool :=
  Py.force row fun row => Py.and (Py.and (Nat.ble row.succ table.size) (Nat.ble (table.depth row) depth)) (Py.same state (table.state row))

/-- The row is no win, and its successors are rows at most one deeper, as far as the limit. -/
def rowHolds (row : Nat) : Bool :=
  Py.force (table.state row) fun state => Py.force (table.depth row) fun depth =>
    Py.and (Py.not (game.wins level.board state)) <| Py.or (reached limit depth) <|
      List.rec (motive := fun _ => Nat → Bool) (fun _ => true) (fun next _ rest column =>
        Py.and (Py.ite (reached limit depth.succ) (Py.not (game.wins level.board next))
          (table.lists depth.succ next (table.next row column))) (rest column.succ)) (view.successors choices state) (nat_lit 0)

def HoldsBelow (n : Nat) : Prop := ∀ row < n, table.rowHolds view choices limit row = true

variable {table view choices limit}

theorem none_yet : table.HoldsBelow view choices limit 0 := nofun

theorem HoldsBelow.more {n} (before : table.HoldsBelow view choices limit n) (count : Nat)
    (h : Py.all (Py.below count) (fun i => Py.force (n + i) (table.rowHolds view choices limit)) = true) :
    table.HoldsBelow view choices limit (n + count) := fun row inside => by
  by_cases earlier : row < n
  · exact before row earlier
  · simp only [Py.all_eq, Py.below_eq, Py.force_eq, List.all_eq_true, List.mem_range] at h
    exact (show n + (row - n) = row by omega) ▸ h (row - n) (by omega)

theorem excludes {start} (rows : table.HoldsBelow view choices limit table.size)
    (first : table.lists 0 (view.view start) 0 = true) : game.Excludes level start limit := by
  have passed {depth} (h : reached limit depth = true) : ∃ n, limit = some n ∧ n ≤ depth := by
    cases limit; cases h; exact ⟨_, rfl, Nat.le_of_ble_eq_true h⟩
  have each {test : State → Nat → Bool} {states : List State} {state} (listed : state ∈ states) : ∀ column,
      List.rec (motive := fun _ => Nat → Bool) (fun _ => true) (fun next _ rest c => Py.and (test next c) (rest c.succ)) states column
        = true → ∃ c, test state c = true := by
    induction listed with
    | head => exact fun c h => ⟨c, (Py.both h).1⟩
    | tail _ _ ih => exact fun c h => ih _ (Py.both h).2
  suffices ∀ inputs state depth row, table.lists depth (view.view state) row = true → game.Wins level state inputs →
      ∃ n, limit = some n ∧ n < depth + inputs.length from fun inputs win => by simpa using this inputs start 0 0 first win
  intro inputs
  induction inputs with (intro state depth row listed win; have facts := listed)
  | _ =>
    simp only [lists, Py.force_eq, Py.and_eq, Bool.and_eq_true, Nat.ble_eq, Py.same_iff] at facts
    have holds := rows row facts.1.1
    rw [rowHolds, Py.force_eq, Py.force_eq, ← facts.2, view.wins] at holds
    have ⟨notWon, onward⟩ := Py.both holds
    first
    | (rw [show game.wins level.board state = true from win] at notWon; cases notWon)
    | rename_i input rest ih
      rw [Py.or_eq, Bool.or_eq_true] at onward
      rcases onward with deep | onward
      · have ⟨n, same, less⟩ := passed deep; exact ⟨n, same, by simp; omega⟩
      rcases view.simulates choices state input with stays | moves
      · have ⟨n, same, less⟩ := ih _ depth row (stays ▸ listed) win; exact ⟨n, same, by simp; omega⟩
      have ⟨column, ok⟩ := each moves _ onward
      cases last : reached limit (table.depth row).succ <;> rw [last] at ok
      · have ⟨n, same, less⟩ := ih _ _ _ ok win; exact ⟨n, same, by simp; omega⟩
      · have ⟨n, same, less⟩ := passed last
        cases rest with
        | nil => rw [view.wins, show game.wins level.board (game.step level state input) = true from win] at ok; cases ok
        | cons => exact ⟨n, same, by simp; omega⟩

end Table
