/-! ## Replay: running the model in the kernel proves the claims about runs -/

instance : Value Outcome :=
  .via (Outcome.rec (nat_lit 0) (nat_lit 1) (nat_lit 2))
    (fun n : Nat => Py.ite (Nat.beq n 0) .playing (Py.ite (Nat.beq n 1) .won .lost)) fun a => by cases a <;> rfl

namespace Game
variable {Board State : Type} [Value State] (game : Game Board State) (level : Level Board State)

/-- `k (game.aim level state input)`. A key's action does not mention the state, so steps share the work on it. -/
def withAction (state : State) (input : Input) (k : Library.Action → Bool) : Bool :=
  Input.rec (k (key 0)) (k (key 1)) (k (key 2)) (k (key 3)) (k (key 4)) (k (key 5)) (k (key 7))
    (fun x y => k ⟨6, .ofNat x, .ofNat y, target (game.targets level.board state) x y⟩) input

/-- Runs the rules once, for both the next state and the rules that fire. -/
def firing (rules : List (Rule Board State)) (board : Board) (action : Library.Action) :
    Nat → State → (State → List Nat → Bool) → Bool :=
  List.rec (fun _ state k => k state []) (fun rule _ rest position state k => Rule.rec (fun guard effect =>
    Bool.rec (rest position.succ state k) (rest position.succ (effect board state action) fun next fired => k next (position :: fired))
      (guard board state action)) rule) rules

/-- A step from a state that is no win. -/
def moving (state : State) (input : Input) (action : Library.Action) (k : State → List Nat → Bool) : Bool :=
  Py.ite (isReset input) (k (game.enter level.board level.fresh state) []) <|
  Py.ite (game.loses level.board state) (k state []) (firing game.rules level.board action 0 state k)

def stepping (state : State) (input : Input) (k : Library.Action → State → List Nat → Bool) : Bool :=
  game.withAction level state input fun action =>
    Py.ite (game.wins level.board state) (k action state []) (game.moving level state input action (k action))

omit [Value State] in
theorem stepping_eq (state input k) :
    game.stepping level state input k = k (game.aim level state input) (game.step level state input) (game.fired level state input) := by
  have aimed (k) : game.withAction level state input k = k (game.aim level state input) := by cases input <;> rfl
  rw [stepping, aimed, moving, step, fired]
  generalize game.aim level state input = action, game.rules = rules, 0 = position
  cases game.wins level.board state <;> cases isReset input <;> cases game.loses level.board state <;> try rfl
  simp only [Py.ite_false, Py.or_eq, Bool.or_false]
  generalize k action = k
  clear aimed
  induction rules generalizing position state k with
  | nil => rfl
  | cons rule rest ih =>
    obtain ⟨guard, effect⟩ := rule
    simp only [firing, apply, Py.fold] at ih ⊢
    cases guard level.board state action <;> exact ih ..

/-- States are left unevaluated. What a step does not change then stays the same term, and is not drawn again. -/
def replay (steps : List Seen) (start finish : State) : Bool :=
  List.rec (motive := fun _ => State → Bool) (fun state => Py.same state finish) (fun seen _ rest state =>
    Seen.rec (fun input screen outcome drawn expected => game.stepping level state input fun action next fired =>
      Py.and ((game.draw level.board next).matches drawn screen) <|
      Py.and (Py.same (game.outcome level next) outcome) <|
      Py.and (Py.same fired expected) <|
      Py.and (Py.all game.laws fun law => Py.or (Py.not (law.scope level.board state action)) (law.holds level.board state action next))
        (rest next)) seen) steps start

def opens (visit : Visit Board State) : Bool :=
  Py.and ((game.draw visit.level.board visit.start).matches visit.drawn visit.opening)
    (Py.same (game.outcome visit.level visit.start) .playing)

/-- A win is final, so only the last state need be judged. Evaluating one now and then keeps the kernel's stack shallow. -/
def winsBy (inputs : List Input) : Nat → State → Bool :=
  List.rec (motive := fun _ => Nat → State → Bool) (fun _ => game.wins level.board) (fun input _ rest count state =>
    game.withAction level state input fun action => game.moving level state input action fun next _ =>
      Py.ite (Nat.beq (Nat.mod count (nat_lit 32)) (nat_lit 31)) (Py.force next (rest count.succ)) (rest count.succ next)) inputs

/-- The model gets step number `n` wrong, counting from 0. The steps before it are played, and not drawn. -/
def missesAt (steps : List Seen) : Nat → State → Bool :=
  List.rec (motive := fun _ => Nat → State → Bool) (fun _ _ => false) (fun seen _ rest n state =>
    Py.force (game.step level state seen.input) fun next => Nat.rec
      (Py.not <| Py.and ((game.draw level.board next).matches (game.draw level.board next).mask seen.screen) <|
        Py.and (Py.same (game.outcome level next) seen.outcome) (game.lawsHold level state seen.input next))
      (fun m _ => rest m next) n) steps

variable {game level} {start middle finish : State}

theorem explains {steps} (h : game.replay level steps start finish = true) :
    game.Explains level steps start finish := by
  induction steps generalizing start with
  | nil => exact (Py.same_iff ..).1 h
  | cons seen rest ih =>
    obtain ⟨input, screen, outcome, drawn, expected⟩ := seen
    have h := (stepping_eq ..).symm.trans h
    have ⟨shows, h⟩ := Py.both h
    have ⟨outcome, h⟩ := Py.both h
    have ⟨fired, h⟩ := Py.both h
    exact ⟨shows, (Py.same_iff ..).1 outcome, (Py.same_iff ..).1 fired, (Py.both h).1, ih (Py.both h).2⟩

omit [Value State] in
theorem Explains.append {front back} (first : game.Explains level front start middle)
    (second : game.Explains level back middle finish) :
    game.Explains level (Py.append front back) start finish := by
  induction front generalizing start with
  | nil => exact (first : start = middle) ▸ second
  | cons seen rest ih => exact ⟨first.1, first.2.1, first.2.2.1, first.2.2.2.1, ih first.2.2.2.2⟩

theorem accounts {visit : Visit Board State} (opening : game.opens visit = true)
    (steps : game.Explains visit.level visit.steps visit.start visit.finish) : game.Accounts visit := by
  simp only [opens, Py.and_eq, Bool.and_eq_true, Py.same_iff] at opening
  exact ⟨opening.1, opening.2, steps⟩

omit [Value State] in
theorem Explains.winnable {steps} (h : game.Explains level steps start finish)
    (won : game.wins level.board finish = true) : game.Winnable level start := by
  induction steps generalizing start with
  | nil => exact ⟨[], (h : start = finish) ▸ won⟩
  | cons seen rest ih => have ⟨inputs, wins⟩ := ih h.2.2.2.2; exact ⟨seen.input :: inputs, wins⟩

theorem misfit {steps} (n) (h : Py.or (Py.differs (game.outcome level start) .playing) (game.missesAt level steps n start) = true) :
    ¬ (game.outcome level start = .playing ∧ game.Fits level steps start) := by
  rintro ⟨playing, fits⟩
  rw [playing] at h
  replace h : game.missesAt level steps n start = true := h
  clear playing
  induction steps generalizing n start with
  | nil => cases h
  | cons seen rest ih =>
    have h := (Py.force_eq ..).symm.trans h
    cases n with
    | succ m => exact ih m fits.2 h
    | zero =>
      have ⟨shows, outcome, laws⟩ := fits.1
      rw [Shows] at shows
      simp [shows, outcome, laws, (Py.same_iff ..).2] at h

omit [Value State] in
theorem stays_won (won : game.wins level.board start = true) (inputs) : game.Wins level start inputs := by
  induction inputs with
  | nil => exact won
  | cons input rest ih => show game.Wins level (game.step level start input) rest; rw [step, won]; exact ih

theorem wins_of {inputs} (h : game.winsBy level inputs 0 start = true) : game.Wins level start inputs := by
  generalize 0 = count at h
  induction inputs generalizing start count with
  | nil => exact h
  | cons input rest ih =>
    cases won : game.wins level.board start
    · have stepped := stepping_eq game level start input fun _ next _ =>
        Py.ite (Nat.beq (Nat.mod count 32) 31) (Py.force next (game.winsBy level rest count.succ)) (game.winsBy level rest count.succ next)
      rw [stepping, won] at stepped
      have h := stepped.symm.trans h
      rw [Py.force_eq] at h
      generalize Nat.beq _ _ = due at h
      cases due <;> exact ih _ h
    · exact stays_won won _

end Game
