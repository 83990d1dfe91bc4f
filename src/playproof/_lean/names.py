"""Names and text from a model, made safe for Lean without losing their look."""

from collections.abc import Iterable

from playproof._language.types import Declared, EnumType, RecordType

_KEYWORDS = """
Prop Sort StateRefT Type abbrev add_decl_doc assert_not_exists assert_not_imported at attribute axiom bif
binder_predicate builtin_cbv_simproc builtin_cbv_simproc_decl builtin_dsimproc builtin_dsimproc_decl
builtin_grind_propagator builtin_initialize builtin_simproc builtin_simproc_decl by by_elab calc catch
cbv_eval cbv_simproc cbv_simproc_decl coinductive coinductive_fixpoint dbg_trace declare_bitwise_int_theorems
declare_bitwise_uint_theorems declare_int_theorems declare_simp_like_tactic declare_syntax_cat
declare_uint_theorems decreasing_by deprecated_module deprecated_syntax deriving do docs_to_verso dsimproc
dsimproc_decl elab elab_rules end eval_prec eval_prio example exists export extends forall fun generalizing
grind_annotated grind_pattern grind_propagator have haveI hiding idbg include include_str inductive
inductive_fixpoint inferInstanceAs infix infixl infixr init_grind_norm init_quot initialize instance
leading_parser let letI let_delayed let_expr let_fun let_tmp local logNamedError logNamedErrorAt
logNamedWarning logNamedWarningAt macro macro_rules match match_expr matches max_prec meta mod_cast mut mutual
namespace nat_lit no_index nofun nomatch noncomputable nonrec norm_cast_add_elim notation omit opaque open
partial partial_fixpoint postfix prefix private protected public recommended_spelling
register_error_explanation register_sym_dsimp register_sym_simp register_tactic_tag renaming repeat run_cmd
run_elab run_meta scoped seal section set_library_suggestions set_option show show_term show_term_elab simproc
simproc_decl sorry structure suffices syntax tactic_alt tactic_extension tactic_name tactic_tag termination_by
then theorem throwNamedError throwNamedErrorAt trailing_parser unif_hint universe unless unlock_limits unsafe
unseal until using variable where with_weak_namespace without_expected_type
"""
# What the generated code itself says, and what Lean adds to every structure.
_TAKEN = """
Bool Int Library List Model Option Picture Py Python Unit Value false none some true
casesOn ctorIdx mk noConfusion noConfusionType rec recOn toCtorIdx
"""
_RESERVED = frozenset((_KEYWORDS + _TAKEN).split())


def safe(name: str) -> str:
    """Python names cannot hold a prime, so adding one never makes two names the same."""
    if name[0].isdigit():
        return f"derived'{name}"
    return f"{name}'" if name in _RESERVED or (name.startswith("_") and name != "_") else name


def qualified(item: Declared) -> str:
    return f"{'Library' if item.in_library else 'Model'}.{safe(item.name)}"


def comment_text(text: str) -> str:
    """Text that cannot close the Lean comment that it stands in."""
    kept = "".join(letter if letter == "\n" or letter.isprintable() else " " for letter in text)
    for special, harmless in (("-/", "- /"), ("/-", "/ -"), ("lean-manual:", "lean-manual :")):
        kept = kept.replace(special, harmless)
    return kept.strip()


def docstring(text: str) -> str:
    return f"/-- {comment_text(text)} -/"


class Names:
    """How one namespace spells things. `outside` spells them for code beyond both namespaces."""

    def __init__(self, items: Iterable[Declared], *, outside: bool = False) -> None:
        everything = list(items)
        self._outside = outside
        self._types = {item.name for item in everything if isinstance(item, RecordType | EnumType)}
        self._in_model = {item.name for item in everything if not item.in_library}

    def local(self, name: str) -> str:
        """A variable. Lean's text names types where Python's does not, so none may hide one."""
        return f"{name}'" if name in self._types else safe(name)

    def of(self, item: Declared) -> str:
        hidden = item.in_library and item.name in self._in_model
        return qualified(item) if self._outside or hidden else safe(item.name)
