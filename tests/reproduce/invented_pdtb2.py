"""An invented corpus in the layout of the PDTB-2 and the Penn Treebank."""

from itertools import cycle

# Two sections lie outside both papers' experiments.
SECTIONS = (0, *range(2, 14), 22, 23, 24)
GOODS = ("copper", "cocoa", "timber", "wool")

BANNER = "*x*x*x*x*x*x*x*x*x*x*x*\n*x* An invented treebank *x*\n\n"
TREES = """
( (S (NP-SBJ (NNS Traders)) (VP (VBD sold) (NP (NN {good}))
     (SBAR-PRP (IN because) (S (NP-SBJ (NNS prices)) (VP (VBD fell))))) (. .)) )
( (S (CC But) (NP-SBJ-1 (NNS banks)) (VP (VBD gained)
     (PP-TMP (IN after) (S-NOM (NP-SBJ (-NONE- *-1)) (VP (VBG buying) (NP (NN {good})))))) (. .)) )
( (S (NP-SBJ (PRP They)) (VP (VBD held) (NP (NN gold) (CC and) (NN tin))
     (PP-TMP (IN after) (NP (NNP June)))) (. .)) )
( (S (S (NP-SBJ (NNS Mills)) (VP (VBD closed))) (CC and) (S (NP-SBJ (NNS ships)) (VP (VBD waited))) (. .)) )
"""
TEXT = (
    ".START \n\nTraders sold {good} because prices fell. But banks gained after buying {good}. "
    "They held gold and tin after June.\n\nMills closed and ships waited.\n"
)
# Type, connective, senses, Arg1, Arg2.
RELATIONS = [
    ("Explicit", "because", ["Contingency.Cause.Reason"], "Traders sold {good}", "prices fell"),
    (
        "Explicit",
        "But",
        ["Comparison.Contrast.Juxtaposition"],
        "Traders sold {good} because prices fell",
        "banks gained after buying {good}",
    ),
    (
        "Explicit",
        "after",
        ["Temporal.Asynchronous.Succession", "Contingency.Cause.Reason"],
        "banks gained",
        "buying {good}",
    ),
    (
        "Implicit",
        "specifically",
        ["Expansion.Restatement.Specification"],
        "But banks gained after buying {good}",
        "They held gold and tin after June",
    ),
    ("Explicit", "and", ["Expansion.Conjunction"], "Mills closed", "ships waited"),
]


def pipe_row(text, section, kind, connective, senses, arg1, arg2):
    def span(words, start=0):
        start = text.index(words, start)
        return f"{start}..{start + len(words)}"

    cells = {0: kind, 1: f"{section:02}", 2: "01", 22: span(arg1), 24: arg1, 32: span(arg2), 34: arg2}
    cells.update(enumerate(senses, 11))
    if kind == "Explicit":
        cells.update({3: span(connective, text.index(arg1)), 5: connective, 8: connective.lower()})
    else:
        cells[9] = connective
    return "|".join(cells.get(column, "") for column in range(48))


def write_pdtb2(root):
    for section, good in zip(SECTIONS, cycle(GOODS)):
        text = TEXT.format(good=good)
        rows = [
            pipe_row(text, section, *labels, arg1.format(good=good), arg2.format(good=good))
            for *labels, arg1, arg2 in RELATIONS
        ]
        for folder, suffix, content in (
            ("pipes", ".pipe", "\n".join(rows) + "\n"),
            ("raw", "", text),
            ("mrg", ".mrg", BANNER + TREES.format(good=good)),
        ):
            path = root / folder / f"{section:02}" / f"wsj_{section:02}01{suffix}"
            path.parent.mkdir(parents=True)
            path.write_bytes(content.encode("latin-1"))
