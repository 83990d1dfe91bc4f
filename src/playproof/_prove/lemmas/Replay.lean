/-! ## Replay: running the model in the kernel proves the claims about runs -/

instance : Value Outcome :=
  .via (Outcome.rec (false, false) (true, false) (false, true))
    (fun flags : Bool × Bool => Py.ite flags.1 .won (Py.ite flags.2 .lost .playing)) fun a => by cases a <;> rfl

namespace Game
variable {Board State : Type} [Value State] (game : Game Board State) (level : Level Board State)

def replay (steps : List Seen) (start finish : State) : Bool :=
  List.rec (motive := fun _ => State → Bool) (fun state => Py.same state finish) (fun seen _ rest state =>
    Py.force (game.step level state seen.input) fun next =>
      Py.and ((game.draw level.board next).matches seen.drawn seen.screen) <|
      Py.and (Py.same (game.outcome level next) seen.outcome) <|
      Py.and (Py.same (game.fired level state seen.input) seen.fired) <|
      Py.and (game.lawsHold level state seen.input next) (rest next)) steps start

def opens (visit : Visit Board State) : Bool :=
  Py.and ((game.draw visit.level.board visit.start).matches visit.drawn visit.opening)
    (Py.same (game.outcome visit.level visit.start) .playing)

def winsBy (inputs : List Input) (start : State) : Bool :=
  List.rec (motive := fun _ => State → Bool) (game.wins level.board)
    (fun input _ rest state => Py.force (game.step level state input) rest) inputs start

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
    have h := (Py.force_eq ..).symm.trans h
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

theorem wins_of {inputs} (h : game.winsBy level inputs start = true) : game.Wins level start inputs := by
  induction inputs generalizing start with
  | nil => exact h
  | cons input rest ih => exact ih ((Py.force_eq ..).symm.trans h)

end Game
