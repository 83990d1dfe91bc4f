/- Decides whether `Lemmas.olean` and `Proofs.olean` prove the named claims of the module `Statements`.

The proofs are read as bare terms and sent to the kernel again, on top of the statements. So their
imports, notation, options and printed output count for nothing, and they can redefine no name. -/
import Lean.Replay
import Lean.Util.Path
open Lean

def reject {α : Type} (reason : String) : IO α := do
  IO.println s!"rejected: {reason}"
  IO.Process.exit 1

/-- Adds `name` and everything that it rests on to the set. -/
partial def reach (find : Name → Option ConstantInfo) (seen : NameSet) (name : Name) : NameSet :=
  if seen.contains name then seen
  else match find name with
    | some constant => constant.getUsedConstantsAsSet.foldl (reach find) (seen.insert name)
    | none => seen

def main (claims : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  let stated ← importModules #[{ module := `Statements }] {}
  let proofs ← #["Lemmas", "Proofs"].flatMapM fun name => return (← readModuleData s!"{name}.olean").1.constants
  let mut added : Std.HashMap Name ConstantInfo := {}
  for constant in proofs do
    if constant matches .axiomInfo _ then reject s!"the proofs add the axiom {constant.name}"
    if stated.contains constant.name then reject s!"the proofs define {constant.name} anew"
    added := added.insert constant.name constant
  let needed := (claims.map String.toName).foldl (reach added.get?) {}
  let replayed ← try stated.replay (added.filter fun name _ => needed.contains name)
    catch error => reject s!"the kernel refuses a proof {error}"
  let env := replayed.toKernelEnv
  let mut used : NameSet := {}
  for claim in claims.map String.toName do
    let proved := Declaration.thmDecl
      { name := .num claim 0, levelParams := [], type := .const (`Claim ++ claim) [], value := .const claim [] }
    if (env.find? claim).isNone then reject s!"there is no proof of {claim}"
    if let .error _ := env.addDeclCore 0 0 proved none then reject s!"the proof of {claim} proves another statement"
    used := reach env.find? (reach env.find? used claim) (`Claim ++ claim)
  let axioms := used.toList.filter fun name => env.find? name matches some (.axiomInfo _)
  IO.println s!"proved by Lean {versionStringCore} with the axioms:{String.join (axioms.map (s!" {·}"))}"
