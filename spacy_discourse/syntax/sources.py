"""Trees that a corpus or benepar gave a Doc, kept as plain data so that the Doc still serializes.

A record hangs on its sentence's first token and counts characters from there, which is what
`Doc.from_docs` and `Span.as_doc` know how to move.
"""

from bisect import bisect_left
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from spacy.tokens import Doc, Span, Token

from .tree import TRACE, Tree

UNKNOWN_TAG = "XX"

_VERSION = 1
_NAME = "discourse_tree"
_BENEPAR_EXTENSION = "_constituent_data"
# spaCy types the keys of `user_data` as strings, but its extensions use tuples.
_BENEPAR_KEY: Any = ("._.", _BENEPAR_EXTENSION, None, None)
_MOST_LEADING_MARKUP = 100  # tokens


def store_tree(sentence: Span, tree: Tree, tokens: Sequence[int] | None = None) -> None:
    """Keep a sentence's tree on its Doc.

    The leaves are the Doc's `tokens`: by default the sentence's own, with or without whitespace.
    """
    n_leaves = len(tree.leaves())
    if tokens is None:
        tokens = [token.i for token in sentence if len(sentence) == n_leaves or not token.text.isspace()]
    if len(tokens) != n_leaves or not tokens:
        raise ValueError(
            f"A tree of {n_leaves} words does not fit the {len(tokens)} tokens of {sentence.text[:60]!r}. "
            "The tree and the Doc must be tokenized alike."
        )
    doc, first = sentence.doc, sentence[0]
    nodes = list(tree.walk())
    doc.user_data[_key(first)] = {
        "version": _VERSION,
        "labels": " ".join(node.label.replace(" ", "_") for node in nodes),
        "n_children": tuple(len(node.children) for node in nodes),
        "offsets": tuple(doc[i].idx - first.idx for i in tokens),
        "lengths": tuple(len(doc[i]) for i in tokens),
    }


def forget_trees(doc: Doc) -> None:
    for key in [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", _NAME)]:
        del doc.user_data[key]


def upstream_tree(doc: Doc, token_indices: Sequence[int], first_word: int) -> Tree | None:
    """The stored tree of the sentence with these tokens, its words numbered from `first_word`.

    Other leaves, such as whitespace and markup, are pruned. There is no tree if the sentence or its
    tokens have changed since it was stored.
    """
    if not doc.user_data or not len(token_indices):
        return None
    anchor = _anchor(doc, token_indices[0])
    if anchor is None:
        return None
    record = doc.user_data[_key(anchor)]
    if record["version"] > _VERSION:
        raise ValueError(
            f"This Doc's trees have format version {record['version']}, and only version {_VERSION} "
            "can be read. Upgrade spacy-discourse."
        )
    places = [(anchor.idx + at, size) for at, size in zip(record["offsets"], record["lengths"], strict=True)]
    wanted = {(token.idx, len(token)) for token in map(doc.__getitem__, token_indices)}
    if not wanted.issubset(places) or _runs_on(doc, token_indices[-1], places[-1][0]):
        return None
    return _rebuilt(record, [place in wanted for place in places], first_word)


def adopt_benepar_trees(doc: Doc) -> None:
    """If benepar's own component ran, store its trees in place of any others."""
    if _BENEPAR_KEY not in doc.user_data:
        return
    if not isinstance(doc.user_data[_BENEPAR_KEY], dict):
        make_benepar_data_plain()
        _set_benepar_data(doc, doc.user_data.pop(_BENEPAR_KEY))
    parses = doc.user_data.get(_BENEPAR_KEY)
    if not parses or len(parses["loc_to_constituent"]) != len(doc):  # tokens merged or split since
        return
    forget_trees(doc)
    starts, ends = parses["starts"].tolist(), parses["ends"].tolist()
    chains = ["+".join(parses["label_vocab"][label]) for label in parses["labels"]]
    root = 0
    while root < len(starts):
        following = bisect_left(starts, ends[root])
        brackets = [(starts[i], ends[i], chains[i]) for i in range(root, following) if chains[i]]
        sentence = doc[starts[root] : ends[root]]
        tags = [token.tag_ or UNKNOWN_TAG for token in sentence]
        store_tree(sentence, Tree.from_brackets(brackets, tags, sentence.start))
        root = following


def make_benepar_data_plain() -> None:
    """Have benepar's object kept as a dict: Docs then serialize, and `sent._.parse_string` still works."""
    Doc.set_extension(_BENEPAR_EXTENSION, getter=_get_benepar_data, setter=_set_benepar_data, force=True)


def _set_benepar_data(doc: Doc, parses: object) -> None:
    if hasattr(parses, "label_vocab"):  # a mere look at benepar's extension leaves its default on the Doc
        doc.user_data[_BENEPAR_KEY] = dict(vars(parses))


def _get_benepar_data(doc: Doc) -> object:
    from benepar.integrations.spacy_extensions import NOT_PARSED_SENTINEL

    parses = doc.user_data.get(_BENEPAR_KEY, NOT_PARSED_SENTINEL)
    return SimpleNamespace(**parses) if isinstance(parses, dict) else parses


def _key(token: Token) -> Any:
    return "._.", _NAME, token.idx, None


def _may_open_sentence(token: Token) -> bool:
    """Where the Doc does not say, any real word is taken to belong to a neighbouring sentence."""
    return token.text.isalpha() if token.is_sent_start is None else token.is_sent_start


def _anchor(doc: Doc, first: int) -> Token | None:
    for i in range(first, max(-1, first - _MOST_LEADING_MARKUP), -1):
        token = doc[i]
        if i < first and token.is_sent_start is None and token.text.isalpha():
            break
        if _key(token) in doc.user_data:
            return token
        if token.is_sent_start:
            break
    return None


def _runs_on(doc: Doc, last: int, last_leaf_offset: int) -> bool:
    """Whether a tree reaches past the sentence whose last word is the token `last`."""
    while doc[last].idx < last_leaf_offset:
        last += 1
        if last == len(doc) or (_may_open_sentence(doc[last]) and not doc[last].text.isspace()):
            return True
    return False


def _rebuilt(record: dict[str, Any], kept: list[bool], first_word: int) -> Tree | None:
    """Read backwards, so that a node's children are on the stack when it is reached."""
    position = first_word + sum(kept)
    stack: list[Tree | None] = []
    for label, n_children in zip(record["labels"].split(" ")[::-1], record["n_children"][::-1], strict=True):
        if n_children:
            children = [child for child in stack[: -n_children - 1 : -1] if child]
            stack[-n_children:] = [Tree.over(label, children) if children else None]
        elif label == TRACE:
            stack.append(Tree(label, position, position))
        elif kept.pop():
            position -= 1
            stack.append(Tree(label, position, position + 1))
        else:
            stack.append(None)
    return stack[0]
