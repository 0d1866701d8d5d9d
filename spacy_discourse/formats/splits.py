"""The usual divisions of the PDTB, by Wall Street Journal section."""

import re
from collections.abc import Callable

PDTB_SPLITS = {
    # Pitler and Nenkova (2009) have no test set: they cross-validate over their "train" sections.
    "pitler-train": range(2, 23),
    "pitler-dev": range(0, 2),
    # Lalitha Devi et al. (2015) follow the CoNLL shared task.
    "devi-train": range(2, 22),
    "devi-dev": range(22, 23),
    "devi-test": range(23, 24),
    "conll-train": range(2, 22),
    "conll-dev": range(22, 23),
    "conll-test": range(23, 24),
    # Ji and Eisenstein (2015).
    "ji-train": range(2, 21),
    "ji-dev": range(0, 2),
    "ji-test": range(21, 23),
}

_WSJ_NAME = re.compile(r"wsj_(\d\d)\d\d", re.IGNORECASE)


def in_sections(split: str) -> Callable[[str], bool]:
    """A test of whether a document, named like wsj_2301, is in a split."""
    if split not in PDTB_SPLITS:
        raise ValueError(
            f"There is no split {split!r}. The PDTB has {', '.join(PDTB_SPLITS)}; "
            "the gum format has train, dev and test."
        )
    return lambda name: any(int(section) in PDTB_SPLITS[split] for section in _WSJ_NAME.findall(name))
