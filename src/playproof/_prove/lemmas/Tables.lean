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

/-- A function in a structure, which the kernel builds once and then remembers. -/
structure Staged (State : Type) where
  run : (State → Bool) → State → Bool

/-- The rules for one action. A rule that does not fire leaves the very same term. -/
def staged (rules : List (Rule Board State)) (board : Board) (action : Action) : Staged State :=
  List.rec ⟨fun k => k⟩ (fun rule _ rest => Rule.rec (fun guard effect => Staged.rec (fun later =>
    ⟨fun k state => Bool.rec (later k state) (later k (effect board state action)) (guard board state action)⟩) rest) rule) rules

theorem staged_eq (rules : List (Rule Board State)) (board action k state) :
    (staged rules board action).run k state = k (apply rules board state action) := by
  induction rules generalizing state with
  | nil => rfl
  | cons rule rest ih =>
    show Bool.rec (motive := fun _ => Bool) ((staged rest board action).run k state)
      ((staged rest board action).run k (rule.effect board state action)) (rule.guard board state action)
      = k (apply rest board (Py.ite (rule.guard board state action) (rule.effect board state action) state) action)
    cases rule.guard board state action <;> exact ih _

end Game

/-- States by number, each with its code, a depth and the numbers of its successors. None of this is trusted. -/
structure Table where
  (size width : Nat)
  (code depth : Nat → Nat)
  next : Nat → Nat → Nat

namespace Table
variable {Board State : Type} [Coded State] {game : Game Board State} {level : Level Board State}

/-- Item `i` of numbers that are `bits` wide, packed `perPage` to a page. -/
def item (bits perPage : Nat) (pages : List Nat) (i : Nat) : Nat :=
  Nat.mod (Nat.shiftRight (Py.evaluated (Nat.div i perPage) (Py.nth pages)) (Nat.mul bits (Nat.mod i perPage))) (Nat.shiftLeft (nat_lit 1) bits)

variable (table : Table) (view : game.View level) (choices : game.Choices level) (limit : Option Nat)

def reached (depth : Nat) : Bool := Option.rec false (Nat.ble · depth) limit

def state (row : Nat) : State := Coded.read table.width (table.code row)

def lists (depth : Nat) (state : State) (row : Nat) : Bool :=
  Py.evaluated row fun row => Py.and (Py.and (Nat.ble row.succ table.size) (Nat.ble (table.depth row) depth))
    (Coded.spells table.width state (fun _ => true) (table.code row))

def leadsTo (row depth column : Nat) (next : State) : Bool :=
  Bool.rec (table.lists depth (view.view next) (table.next row column)) (Py.not (game.wins level.board (view.view next)))
    (reached limit depth)

/-- The row is no win, and its successors are rows at most one deeper, as far as the limit. -/
def rowHolds (row : Nat) : Bool :=
  let state : State := table.state row
  Py.evaluated (table.depth row) fun depth =>
    Py.and (Py.not (game.wins level.board state)) <| Py.or (reached limit depth) <|
    Py.and (table.leadsTo view limit row depth.succ (nat_lit 0) (game.enter level.board level.fresh state)) <|
    Py.or (view.stops state) <|
      List.rec (motive := fun _ => Nat → Bool) (fun _ => true) (fun action _ rest column => Bool.rec false (rest column.succ)
        ((Game.staged game.rules level.board action).run (table.leadsTo view limit row depth.succ column) state))
        (choices.list (game.targets level.board state)) (nat_lit 1)

def HoldsBelow (n : Nat) : Prop := ∀ row < n, table.rowHolds view choices limit row = true

variable {table view choices limit}

theorem none_yet : table.HoldsBelow view choices limit 0 := nofun

theorem HoldsBelow.more {n} (before : table.HoldsBelow view choices limit n) (count : Nat)
    (h : Py.all (Py.below count) (fun i => Py.evaluated (Nat.add n i) (table.rowHolds view choices limit)) = true) :
    table.HoldsBelow view choices limit (n + count) := fun row inside => by
  by_cases earlier : row < n
  · exact before row earlier
  · simp only [Py.all_eq, Py.below_eq, Py.evaluated_eq, Nat.add_eq, List.all_eq_true, List.mem_range] at h
    exact (show n + (row - n) = row by omega) ▸ h (row - n) (by omega)

theorem excludes {start} (rows : table.HoldsBelow view choices limit table.size)
    (first : table.lists 0 (view.view start) 0 = true) : game.Excludes level start limit := by
  have passed {depth} (h : reached limit depth = true) : ∃ n, limit = some n ∧ n ≤ depth := by
    cases limit; cases h; exact ⟨_, rfl, Nat.le_of_ble_eq_true h⟩
  have each {test : Library.Action → Nat → Bool} {actions : List Library.Action} {action} (listed : action ∈ actions) : ∀ column,
      List.rec (motive := fun _ => Nat → Bool) (fun _ => true) (fun a _ rest c => Bool.rec false (rest c.succ) (test a c)) actions column
        = true → ∃ c, test action c = true := by
    induction listed with
    | head => exact fun c h => ⟨c, (Py.both h).1⟩
    | tail _ _ ih => exact fun c h => ih _ (Py.both h).2
  suffices ∀ inputs state depth row, table.lists depth (view.view state) row = true → game.Wins level state inputs →
      ∃ n, limit = some n ∧ n < depth + inputs.length from fun inputs win => by simpa using this inputs start 0 0 first win
  intro inputs
  induction inputs with (intro state depth row listed win; have facts := listed)
  | _ =>
    simp only [lists, Py.evaluated_eq, Py.and_eq, Bool.and_eq_true, Nat.ble_eq] at facts
    have spelt : table.state row = view.view state := (Coded.sound facts.2).1
    have holds := rows row facts.1.1
    simp only [rowHolds, Py.evaluated_eq, spelt, view.wins] at holds
    have ⟨notWon, onward⟩ := Py.both holds
    first
    | (rw [show game.wins level.board state = true from win] at notWon; cases notWon)
    | rename_i input rest ih
      rw [Py.or_eq, Bool.or_eq_true] at onward
      rcases onward with deep | onward
      · have ⟨n, same, less⟩ := passed deep; exact ⟨n, same, by simp; omega⟩
      by_cases stays : view.view (game.step level state input) = view.view state
      · have ⟨n, same, less⟩ := ih _ depth row (stays ▸ listed) win; exact ⟨n, same, by simp; omega⟩
      have ⟨column, ok⟩ : ∃ column, table.leadsTo view limit row (table.depth row).succ column (game.step level state input) = true := by
        have ⟨entered, moved⟩ := Py.both onward
        rcases Game.step_cases (game := game) (level := level) state input with h | h | ⟨moves, alive, h⟩
        · exact absurd (congrArg _ h) stays
        · exact ⟨_, by rw [leadsTo, h, ← view.enter]; exact entered⟩
        · have ⟨action, offered, same⟩ := choices.covers state input moves
          rw [view.stops_loses state alive, view.targets] at moved
          have ⟨column, ok⟩ := each offered _ moved
          exact ⟨column, by rw [leadsTo, h, same, ← view.apply]; exact (Game.staged_eq ..).symm.trans ok⟩
      rw [leadsTo] at ok
      cases last : reached limit (table.depth row).succ <;> rw [last] at ok
      · have ⟨n, same, less⟩ := ih _ _ _ ok win; exact ⟨n, same, by simp; omega⟩
      · have ⟨n, same, less⟩ := passed last
        cases rest with
        | nil => rw [view.wins, show game.wins level.board (game.step level state input) = true from win] at ok; cases ok
        | cons => exact ⟨n, same, by simp; omega⟩

end Table
