"""What each argument does in a relation whose sense has a direction."""

from .senses import PDTB3, convert, is_known

# By a PDTB-3 sense's last level: the role of Arg1, then of Arg2.
_ROLES = {
    "Precedence": ("earlier", "later"),
    "Succession": ("later", "earlier"),
    "Reason": ("effect", "cause"),
    "Result": ("cause", "effect"),
    "NegResult": ("cause", "effect"),
    "Arg1-as-cond": ("condition", "outcome"),
    "Arg2-as-cond": ("outcome", "condition"),
    "Arg1-as-negCond": ("condition", "outcome"),
    "Arg2-as-negCond": ("outcome", "condition"),
    "Arg1-as-goal": ("goal", "action"),
    "Arg2-as-goal": ("action", "goal"),
    "Arg1-as-denier": ("denial", "expectation"),
    "Arg2-as-denier": ("expectation", "denial"),
    "Arg1-as-excpt": ("exception", "statement"),
    "Arg2-as-excpt": ("statement", "exception"),
    "Arg1-as-instance": ("instance", "statement"),
    "Arg2-as-instance": ("statement", "instance"),
    "Arg1-as-detail": ("detail", "statement"),
    "Arg2-as-detail": ("statement", "detail"),
    "Arg1-as-manner": ("manner", "action"),
    "Arg2-as-manner": ("action", "manner"),
    "Arg1-as-subst": ("substitute", "replaced"),
    "Arg2-as-subst": ("replaced", "substitute"),
    "Hypophora": ("question", "answer"),
}


def role_names(sense: str) -> tuple[str, ...]:
    """The roles of Arg1 and Arg2 under a sense of any inventory, or none."""
    if not is_known(sense):
        return ()
    return _ROLES.get(convert(sense, PDTB3).rpartition(".")[2].partition("+")[0], ())
