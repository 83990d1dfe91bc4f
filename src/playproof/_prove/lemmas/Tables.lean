/-! ## Certificates for any model: a closed set of states, each labelled with a depth -/

namespace Game
open Library (Action)
variable {Board State : Type} (game : Game Board State) (level : Level Board State)

/-- A list of actions that stands for every input, to these rules. -/
structure Choices (rules : List (Rule Board State)) where
  list : List Library.Box → List Action
  covers : ∀ state input, isReset input = false → ∃ action ∈ list (game.targets level.board state),
    apply rules level.board state (game.aim level state input) = apply rules level.board state action

variable {game level}

def Choices.byPixel {rules} : game.Choices level rules := ⟨Game.byPixel, fun state _ h => ⟨_, aim_byPixel state h, rfl⟩⟩

def Choices.byTarget {rules} (blind : Every (fun rule => ∀ state id x y target,
    fire rule level.board state ⟨id, x, y, target⟩ = fire rule level.board state ⟨id, 0, 0, target⟩) rules) :
    game.Choices level rules := by
  refine ⟨Game.byTarget, fun state input h => ⟨_, aim_byTarget state h, ?_⟩⟩
  generalize game.aim level state input = action
  induction rules generalizing state with
  | nil => rfl
  | cons rule rest ih => exact (ih blind.2 _).trans (congrArg (apply rest level.board · _) (blind.1 state ..))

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

variable (table : Table) (view : game.View level) (choices : game.Choices level view.rules) (limit : Option Nat)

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
        ((Game.staged view.rules level.board action).run (table.leadsTo view limit row depth.succ column) state))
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

/-- The state is a row of at most this depth. At the limit it need only be no win. -/
def Near (table : Table) (game : Game Board State) (level : Level Board State) (limit : Option Nat) (depth : Nat) (state : State) : Prop :=
  reached limit depth = true ∧ game.wins level.board state = false ∨ ∃ row, table.lists depth state row = true

theorem Near.deeper {one other} {state : State} (h : table.Near game level limit one state) (le : one ≤ other) :
    table.Near game level limit other state := by
  refine h.imp (.imp_left fun deep => ?_) (.imp fun row listed => ?_)
  · cases limit; cases deep; exact Nat.ble_eq_true_of_le (Nat.le_trans (Nat.le_of_ble_eq_true deep) le)
  · simp only [lists, Py.evaluated_eq, Py.and_eq, Bool.and_eq_true, Nat.ble_eq] at listed ⊢
    exact ⟨⟨listed.1.1, Nat.le_trans listed.1.2 le⟩, listed.2⟩

theorem Near.onward {depth state} (h : table.Near game level limit depth state) (rows : table.HoldsBelow view choices limit table.size) :
    game.wins level.board state = false ∧ (reached limit depth = false →
      table.Near game level limit (depth + 1) (view.view (game.enter level.board level.fresh state)) ∧
      (view.stops state = false → ∀ action ∈ choices.list (game.targets level.board state),
        table.Near game level limit (depth + 1) (view.view (Game.apply view.rules level.board state action)))) := by
  rcases h with ⟨deep, open'⟩ | ⟨row, listed⟩
  · exact ⟨open', fun shallow => nomatch shallow.symm.trans deep⟩
  simp only [lists, Py.evaluated_eq, Py.and_eq, Bool.and_eq_true, Nat.ble_eq] at listed
  have holds := rows row listed.1.1
  simp only [rowHolds, Py.evaluated_eq, show table.state row = state from (Coded.sound listed.2).1] at holds
  refine ⟨by simpa using (Py.both holds).1, fun shallow => ?_⟩
  have short : reached limit (table.depth row) = false := by
    cases limit; rfl
    exact Bool.eq_false_iff.2 fun deep => nomatch shallow.symm.trans (Nat.ble_eq_true_of_le (Nat.le_trans (Nat.le_of_ble_eq_true deep) listed.1.2))
  have led {column next} (h : table.leadsTo view limit row (table.depth row).succ column next = true) :
      table.Near game level limit (depth + 1) (view.view next) := by
    refine Near.deeper ?_ (Nat.succ_le_succ listed.1.2)
    rw [leadsTo] at h
    cases last : reached limit (table.depth row).succ <;> rw [last] at h
    · exact .inr ⟨_, h⟩
    · exact .inl ⟨last, by simpa using h⟩
  rw [short] at holds
  have ⟨entered, moved⟩ := Py.both (Py.both holds).2
  refine ⟨led entered, fun alive action offered => ?_⟩
  rw [alive] at moved
  have each {test : Library.Action → Nat → Bool} {actions : List Library.Action} (listed : action ∈ actions) : ∀ column,
      List.rec (motive := fun _ => Nat → Bool) (fun _ => true) (fun a _ rest c => Bool.rec false (rest c.succ) (test a c)) actions column
        = true → ∃ c, test action c = true := by
    induction listed with
    | head => exact fun c h => ⟨c, (Py.both h).1⟩
    | tail _ _ ih => exact fun c h => ih _ (Py.both h).2
  have ⟨column, ok⟩ := each offered _ moved
  exact led ((Game.staged_eq ..).symm.trans ok)

theorem excludes {start} (rows : table.HoldsBelow view choices limit table.size)
    (first : Py.and (table.lists 0 (view.view start) 0) ((view.past start).isEmpty && (view.past level.fresh).isEmpty) = true) :
    game.Excludes level start limit := by
  simp only [Py.and_eq, Bool.and_eq_true, List.isEmpty_iff] at first
  suffices ∀ inputs state depth, table.Near game level limit depth (view.view state) →
      (∀ earlier ∈ view.past state, table.Near game level limit depth earlier ∧ view.stops earlier = false) →
      game.Wins level state inputs → ∃ n, limit = some n ∧ n < depth + inputs.length from
    fun inputs win => by simpa using this inputs start 0 (.inr ⟨0, first.1⟩) (by simp [first.2.1]) win
  intro inputs
  induction inputs with intro state depth near past win
  | nil => cases (near.onward rows).1.symm.trans ((view.wins state).trans win)
  | cons input rest ih =>
    cases shallow : reached limit depth
    case true => cases limit; cases shallow; exact ⟨_, rfl, by have := Nat.le_of_ble_eq_true shallow; simp; omega⟩
    suffices table.Near game level limit (depth + 1) (view.view (game.step level state input)) ∧
        ∀ earlier ∈ view.past (game.step level state input), table.Near game level limit depth earlier ∧ view.stops earlier = false from
      have ⟨n, same, less⟩ := ih _ _ this.1 (fun _ h => (this.2 _ h).imp_left (·.deeper (Nat.le_succ _))) win
      ⟨n, same, by simp; omega⟩
    rcases Game.step_cases (game := game) (level := level) state input with h | h | ⟨moves, alive, h⟩
    · rw [h]; exact ⟨near.deeper (Nat.le_succ _), past⟩
    · rw [h, ← view.enter]
      exact ⟨((near.onward rows).2 shallow).1, fun _ listed => nomatch first.2.2 ▸ view.enter_past state listed⟩
    have sources : ∀ earlier ∈ view.view state :: view.past state, table.Near game level limit depth earlier ∧ view.stops earlier = false :=
      List.forall_mem_cons.2 ⟨⟨near, view.stops_loses state alive⟩, past⟩
    have ⟨shorter, source, listed, alike⟩ := view.steps state input _ h
    have ⟨action, offered, same⟩ := choices.covers source input moves
    rw [alike, same]
    exact ⟨(((sources _ listed).1.onward rows).2 shallow).2 (sources _ listed).2 _ offered, fun _ h => sources _ (shorter h)⟩

end Table
