/-! ## Reasoning about every run -/

namespace Py
variable {α β : Type}
theorem apply_ite (f : α → β) (test a b) : f (ite test a b) = ite test (f a) (f b) := by cases test <;> rfl
theorem evaluated_eq (n) (k : Nat → α) : evaluated n k = k n := by cases n <;> rfl
theorem ite_self (test) (a : α) : ite test a a = a := by cases test <;> rfl
@[simp] theorem all_eq (items : List α) (test) : all items test = items.all test := by
  induction items with | nil => rfl | cons a _ ih => exact (and_eq (test a) _).trans (congrArg _ ih)
@[simp] theorem any_eq (items : List α) (test) : any items test = items.any test := by
  induction items with | nil => rfl | cons a _ ih => exact (or_eq (test a) _).trans (congrArg _ ih)
@[simp] theorem map_eq (items : List α) (f : α → β) : map items f = items.map f := by
  induction items with | nil => rfl | cons a _ ih => exact congrArg _ ih
@[simp] theorem append_eq (front back : List α) : append front back = front ++ back := by
  induction front with | nil => rfl | cons a _ ih => exact congrArg _ ih
@[simp] theorem length_eq (items : List α) : length items = items.length := by
  induction items with | nil => rfl | cons a _ ih => exact congrArg _ ih
@[simp] theorem filter_eq (items : List α) (test) : filter items test = items.filter test := by
  induction items with
  | nil => rfl
  | cons a _ ih => rw [List.filter, ← ih]; simp only [filter]; cases test a <;> rfl
@[simp] theorem has_iff [Value α] {items : List α} {item} : has items item = true ↔ item ∈ items := by simp [has]
@[simp] theorem below_eq (n) : below n = List.range n := by
  suffices ∀ m ≤ n, Nat.rec (motive := fun _ => List Nat) [] (fun left rest => (n - left.succ) :: rest) m
      = List.range' (n - m) m from (this n (Nat.le_refl n)).trans (by simp [List.range_eq_range'])
  intro m
  induction m with
  | zero => exact fun _ => rfl
  | succ m ih => exact fun _ => congrArg _ ((ih (by omega)).trans (by congr 1; omega))
theorem position_cases (items : List α) (test) :
    position items test = .negSucc 0 ∨ ∃ n < items.length, position items test = .ofNat n := by
  suffices ∀ first found, List.rec (motive := fun _ => Nat → Int) (fun _ => .negSucc 0)
      (fun a _ rest n => Bool.rec (rest n.succ) (.ofNat n) (test a)) items first = found →
      found = .negSucc 0 ∨ ∃ n < first + items.length, found = .ofNat n by simpa only [Nat.zero_add] using this 0 (position items test) rfl
  induction items with
  | nil => exact fun _ _ h => .inl h.symm
  | cons a _ ih =>
    intro first found h
    cases passes : test a <;> simp only [passes] at h
    · exact (ih _ _ h).imp_right fun ⟨n, less, same⟩ => ⟨n, by simp; omega, same⟩
    · exact .inr ⟨first, by simp, h.symm⟩
end Py

namespace Game
open Library (Action)
variable {Board State : Type} (game : Game Board State) (level : Level Board State)

/-- With `some n`, no win takes `n` actions or fewer. With `none`, there is no win at all. -/
def Excludes (start : State) (limit : Option Nat) : Prop :=
  ∀ inputs, game.Wins level start inputs → ∃ n, limit = some n ∧ n < inputs.length

def fire (rule : Rule Board State) (board : Board) (state : State) (action : Action) : State :=
  Py.ite (rule.guard board state action) (rule.effect board state action) state

def keys : List Action := [key 1, key 2, key 3, key 4, key 5, key 7]
def withoutPlace (action : Action) : Action := ⟨action.id, 0, 0, action.target⟩
/-- The keys, a click on nothing, and a click on each target. -/
def byTarget (boxes : List Library.Box) : List Action :=
  Py.evaluated (Py.length boxes) fun count => Py.append keys (key 6 :: Py.map (Py.below count) fun n => ⟨6, 0, 0, .ofNat n⟩)
/-- The keys and all 4,096 clicks. -/
def byPixel (boxes : List Library.Box) : List Action :=
  Py.append keys <| Py.map (Py.below 4096) fun n =>
    ⟨6, .ofNat (n % 64), .ofNat (n / 64), target boxes (n % 64) (n / 64)⟩

variable {game level} {start : State}

theorem Excludes.unsolvable (h : game.Excludes level start none) : game.Unsolvable level start :=
  fun ⟨inputs, win⟩ => nomatch h inputs win
theorem Excludes.noWinWithin {n} (h : game.Excludes level start (some n)) : game.NoWinWithin level start n :=
  fun inputs win => have ⟨_, same, less⟩ := h inputs win; Option.some.inj same ▸ less
theorem Excludes.shortest {n inputs} (h : game.Excludes level start (some n)) (win : game.Wins level start inputs)
    (length : inputs.length = n + 1 := by rfl) : game.Shortest level start (n + 1) :=
  ⟨⟨inputs, win, length⟩, h.noWinWithin⟩
theorem Excludes.weaken {limit} (h : game.Excludes level start none) : game.Excludes level start limit :=
  fun inputs win => nomatch h inputs win
theorem already_won (win : game.Wins level start []) : game.Shortest level start 0 :=
  ⟨⟨[], win, rfl⟩, fun _ _ => Nat.zero_le _⟩

theorem step_cases (state input) : game.step level state input = state ∨
    game.step level state input = game.enter level.board level.fresh state ∨
    isReset input = false ∧ game.loses level.board state = false ∧
      game.step level state input = apply game.rules level.board state (game.aim level state input) := by
  unfold step
  cases game.wins level.board state <;> cases isReset input <;> cases game.loses level.board state <;> simp

theorem run_invariant (holds : Nat → State → Prop) (first : holds 0 start)
    (next : ∀ n state input, holds n state → holds (n + 1) (game.step level state input)) (inputs) :
    holds inputs.length (game.run level start inputs) := by
  induction inputs generalizing start holds with
  | nil => exact first
  | cons input rest ih => exact ih (fun n => holds (n + 1)) (next 0 start input first) fun n => next (n + 1)

/-- What every rule keeps, when it fires at all, the rules together keep. -/
theorem apply_keeps {β : Type} (view : State → β) {rules : List (Rule Board State)} {board action}
    (each : Every (fun rule => ∀ state, view (fire rule board state action) = view state) rules) (state) :
    view (apply rules board state action) = view state := by
  induction rules generalizing state with
  | nil => rfl
  | cons rule rest ih => exact (ih each.2 _).trans (each.1 state)

theorem fire_keeps {β : Type} (view : State → β) {rule : Rule Board State} {board action}
    (h : ∀ state, view (rule.effect board state action) = view state) (state) :
    view (fire rule board state action) = view state := by
  rw [fire, Py.apply_ite view, h, Py.ite_self]

theorem aim_byTarget (state) {input} (h : isReset input = false) :
    withoutPlace (game.aim level state input) ∈ byTarget (game.targets level.board state) := by
  rw [byTarget, Py.evaluated_eq, Py.append_eq]
  cases input with
  | reset => cases h
  | click x y =>
    refine List.mem_append_right _ ?_
    show Action.mk 6 0 0 (Py.position _ _) ∈ _
    rcases Py.position_cases (game.targets level.board state) _ with miss | ⟨n, inside, hit⟩
    · rw [miss]; exact .head _
    · rw [hit]
      simp only [Py.map_eq, Py.length_eq, Py.below_eq]
      exact .tail _ (List.mem_map.2 ⟨n, List.mem_range.2 inside, rfl⟩)
  | _ => exact List.mem_append_left _ (by repeat first | exact .head _ | apply List.Mem.tail)

theorem aim_byPixel (state) {input} (h : isReset input = false) :
    game.aim level state input ∈ byPixel (game.targets level.board state) := by
  rw [byPixel, Py.append_eq]
  cases input with
  | reset => cases h
  | click x y =>
    rw [Py.map_eq, Py.below_eq]
    refine List.mem_append_right _ (List.mem_map.2 ⟨64 * y + x, List.mem_range.2 (by omega), ?_⟩)
    rw [show (64 * y.val + x) % 64 = x by omega, show (64 * y.val + x) / 64 = y by omega]; rfl
  | _ => exact List.mem_append_left _ (by repeat first | exact .head _ | apply List.Mem.tail)

end Game
