"""A corpus with connectives and senses of its own, in the PDTB Annotator's layout, and a toy encoder."""

import random
from itertools import product

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

SENSES = {"because": "Craft.Motive", "whereupon": "Craft.Sequel", "forwhy": "Lore.Ground"}
UNMARKED = "Lore.Aside"
SUBJECTS = ["the smith", "the miller", "a weaver", "our cook", "the mason"]
DEEDS = ["lit the fire", "sold the cart", "mended a gate", "left the town", "fed the geese"]
CLAUSES = [" ".join(words) for words in product(SUBJECTS, DEEDS)]


def write_corpus(folder, documents, seed):
    """Each paragraph is a sentence with a connective, then one that is implicitly related to it."""
    chance = random.Random(seed)
    (folder / "raw").mkdir(parents=True)
    (folder / "gold").mkdir()
    for number in range(documents):
        text, rows = "", []
        for _ in range(6):
            first, second, third = chance.sample(CLAUSES, 3)
            word = chance.choice(list(SENSES))
            places = []
            for part, after in (
                (first.capitalize(), " "),
                (word, " "),
                (second, ". "),
                (third.capitalize(), ".\n\n"),
            ):
                places.append((len(text), len(text) + len(part)))
                text += part + after
            rows.append(_row("Explicit", word, SENSES[word], places[0], places[2], places[1]))
            rows.append(_row("Implicit", "also", UNMARKED, (places[0][0], places[2][1]), places[3]))
        (folder / "raw" / f"tale{number}").write_text(text, encoding="utf-8")
        (folder / "gold" / f"tale{number}").write_text("\n".join(rows), encoding="utf-8")


def _row(kind, word, sense, arg1, arg2, connective=None):
    cells = [""] * 34
    cells[0], cells[7], cells[8] = kind, word, sense
    for column, place in ((1, connective), (14, arg1), (20, arg2)):
        cells[column] = "{}..{}".format(*place) if place else ""
    return "|".join(cells)


def write_encoder(folder):
    """An untrained BERT of two small layers."""
    import torch
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep")}
    words = [*special.values(), ".", "¶", *SENSES, *sorted(set(" ".join(CLAUSES).split()))]
    words += [f"[unused{number}]" for number in range(300)]  # as in real encoders, the longest table
    tokenizer = Tokenizer(models.WordPiece({word: n for n, word in enumerate(words)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(words), max_position_embeddings=128, **shape)).save_pretrained(folder)
