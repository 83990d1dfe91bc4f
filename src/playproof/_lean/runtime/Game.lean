/-! ## Games, and what is claimed of them -/

/-- Everything that a player can send. -/
inductive Input
  | reset | action1 | action2 | action3 | action4 | action5 | action7
  | click (x y : Fin 64)

inductive Outcome
  | playing | won | lost

structure Rule (Board State : Type) where
  guard : Board → State → Library.Action → Bool
  effect : Board → State → Library.Action → State

structure Law (Board State : Type) where
  scope : Board → State → Library.Action → Bool
  holds : Board → State → Library.Action → State → Bool

/-- A model, by the role of each of its functions. -/
structure Game (Board State : Type) where
  targets : Board → State → List Library.Box
  rules : List (Rule Board State)
  laws : List (Law Board State)
  wins : Board → State → Bool
  loses : Board → State → Bool
  enter : Board → State → State → State
  draw : Board → State → Picture

/-- What is fixed within a level, and the state that a reset starts from. -/
structure Level (Board State : Type) where
  board : Board
  fresh : State

/-- One recorded step: the input, the settled screen and the outcome; then the pixels that the model
draws, and the rules that it fires. -/
structure Seen where
  input : Input
  screen : Screen
  outcome : Outcome
  drawn : Screen
  fired : List Nat

/-- A play's stay on one level. `drawn` are the pixels that the model draws of its opening screen. -/
structure Visit (Board State : Type) where
  (play number : Nat)
  level : Level Board State
  (start finish : State)
  (opening drawn : Screen)
  steps : List Seen

/-- The picture has just the pixels in `drawn`, and each of them is the screen's. -/
def Picture.matches (picture : Picture) (drawn screen : Screen) : Bool :=
  Py.and (Nat.beq picture.mask drawn) (Nat.beq (Nat.land screen drawn) picture.colours)

def Every {α : Type} (holds : α → Prop) (items : List α) : Prop := List.rec True (fun a _ rest => holds a ∧ rest) items

namespace Game
variable {Board State : Type} (game : Game Board State) (level : Level Board State)

def key (id : Nat) : Library.Action := ⟨.ofNat id, 0, 0, .negSucc 0⟩

/-- `start ≤ point < start + size` -/
def spans (start size : Int) (point : Nat) : Bool :=
  Int.rec (fun first => Bool.rec false (Nat.ble (Nat.sub point first).succ (Py.natural size)) (Nat.ble first point))
    (fun before => Nat.ble (Nat.add point before.succ).succ (Py.natural size)) start

/-- The number of the first box that holds the pixel, or -1. -/
def target (boxes : List Library.Box) (x y : Nat) : Int :=
  Py.position boxes (Library.Box.rec fun left top width height => Bool.rec false (spans top height y) (spans left width x))

/-- An input as the rules see it. -/
def aim (state : State) (input : Input) : Library.Action :=
  Input.rec (key 0) (key 1) (key 2) (key 3) (key 4) (key 5) (key 7)
    (fun x y => ⟨6, .ofNat x, .ofNat y, target (game.targets level.board state) x y⟩) input

def isReset (input : Input) : Bool := Input.rec true false false false false false false (fun _ _ => false) input

/-- A win outranks a loss. -/
def outcome (state : State) : Outcome :=
  Py.ite (game.wins level.board state) .won (Py.ite (game.loses level.board state) .lost .playing)

/-- The rules in order. Each guard sees the state that the rules before it left. -/
def apply (rules : List (Rule Board State)) (board : Board) (state : State) (action : Library.Action) : State :=
  Py.fold rules state fun state rule => Py.ite (rule.guard board state action) (rule.effect board state action) state

/-- A win is final, and only a reset undoes a loss. -/
def step (state : State) (input : Input) : State :=
  Py.ite (game.wins level.board state) state <|
  Py.ite (isReset input) (game.enter level.board level.fresh state) <|
  Py.ite (game.loses level.board state) state (apply game.rules level.board state (game.aim level state input))

/-- The positions of the rules that fire in `step`. -/
def fired (state : State) (input : Input) : List Nat :=
  let action := game.aim level state input
  Py.ite (Py.or (isReset input) (Py.or (game.wins level.board state) (game.loses level.board state))) [] <|
  List.rec (motive := fun _ => Nat → State → List Nat) (fun _ _ => []) (fun rule _ rest position state =>
    Py.ite (rule.guard level.board state action)
      (position :: rest position.succ (rule.effect level.board state action)) (rest position.succ state)) game.rules 0 state

def run (state : State) (inputs : List Input) : State := Py.fold inputs state (game.step level)

def Wins (start : State) (inputs : List Input) : Prop := game.wins level.board (game.run level start inputs) = true
def Winnable (start : State) : Prop := ∃ inputs, game.Wins level start inputs
def Unsolvable (start : State) : Prop := ¬ game.Winnable level start
def NoWinWithin (start : State) (n : Nat) : Prop := ∀ inputs, game.Wins level start inputs → n < inputs.length
/-- The shortest win takes exactly `n` actions. -/
def Shortest (start : State) (n : Nat) : Prop :=
  (∃ inputs, game.Wins level start inputs ∧ inputs.length = n) ∧ ∀ inputs, game.Wins level start inputs → n ≤ inputs.length

def Shows (drawn : Screen) (state : State) (screen : Screen) : Prop :=
  (game.draw level.board state).matches drawn screen = true

def lawsHold (before : State) (input : Input) (after : State) : Bool :=
  Py.all game.laws fun law =>
    Py.or (Py.not (law.scope level.board before (game.aim level before input)))
      (law.holds level.board before (game.aim level before input) after)

/-- From the first state the model gives every recorded screen and outcome, keeps every law, and ends in the last. -/
def Explains : List Seen → State → State → Prop
  | [], state, finish => state = finish
  | seen :: rest, state, finish =>
    let next := game.step level state seen.input
    game.Shows level seen.drawn next seen.screen ∧ game.outcome level next = seen.outcome ∧
      game.fired level state seen.input = seen.fired ∧ game.lawsHold level state seen.input next = true ∧
      Explains rest next finish

def Accounts (visit : Visit Board State) : Prop :=
  game.Shows visit.level visit.drawn visit.start visit.opening ∧ game.outcome visit.level visit.start = .playing ∧
    game.Explains visit.level visit.steps visit.start visit.finish

/-- A play starts fresh, and each level starts from where the one before it ended. -/
def threaded [Value State] (record : List (Visit Board State)) : Bool :=
  Py.and (Py.all record fun visit => Py.or (Nat.ble 2 visit.number) (Py.same visit.start visit.level.fresh)) <|
  Py.all (Py.zip record (Py.skip 1 record)) fun (before, after) =>
    Py.or (Py.not (Py.same (before.play, before.number + 1) (after.play, after.number)))
      (Py.same after.start (game.enter after.level.board after.level.fresh before.finish))

def Consistent [Value State] (record : List (Visit Board State)) : Prop :=
  Every game.Accounts record ∧ game.threaded record = true

def Faithful (attempts : List (Visit Board State)) : Prop :=
  Every (fun attempt => game.Accounts attempt ∧ game.wins attempt.level.board attempt.finish = true) attempts

/-- The model gets this step right, whichever pixels it draws and whichever rules it fires. -/
def agrees (state : State) (seen : Seen) : Prop :=
  let next := game.step level state seen.input
  game.Shows level (game.draw level.board next).mask next seen.screen ∧ game.outcome level next = seen.outcome ∧
    game.lawsHold level state seen.input next = true

def Fits : List Seen → State → Prop
  | [], _ => True
  | seen :: rest, state => game.agrees level state seen ∧ Fits rest (game.step level state seen.input)

/-- Said of a rival: it gets some part of the record wrong. -/
def Refuted (record : List (Visit Board State)) : Prop :=
  ¬ Every (fun visit => game.outcome visit.level visit.start = .playing ∧ game.Fits visit.level visit.steps visit.start) record

end Game

/-- How many of the values pass each test. -/
def tally (values : List Int) : (Int → Bool) → Nat := fun test => values.countP test

/-- On how many recorded steps the guard of rule number `position` held. -/
def timesFired {Board State : Type} (record : List (Visit Board State)) (position : Nat) : Nat :=
  Py.total record fun visit => Py.length (Py.filter visit.steps fun seen => Py.has seen.fired position)
