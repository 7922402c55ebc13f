"""A project in two invented languages, with enough seeds for its model to be updated."""

from tests.models.invented import invent_pairs

PAIRS = invent_pairs(count=200)
SEEDS, OPEN = PAIRS[:120], PAIRS[120:]
(WORD, ITS_TRANSLATION), (OTHER, OTHERS_TRANSLATION) = ((s.split()[0], t.split()[-1]) for s, t in SEEDS[:2])
# Two terms with a word that nothing has taught, and that the lexicon has no answers for.
TYPED, TWIN = (f"quixo {WORD}", f"{ITS_TRANSLATION} wyhcej"), f"quixo {OTHER}"


def load_invented(shop, has_lexicon=True):
    shop.load("source", "term\n" + "\n".join([*(source for source, _ in PAIRS), TYPED[0], TWIN]))
    if has_lexicon:
        shop.load("target", "term\n" + "\n".join(sorted(target for _, target in PAIRS)))
    shop.load("seed", "source\ttarget\n" + "".join(f"{source}\t{target}\n" for source, target in SEEDS))


def trained_on_invented(shop):
    load_invented(shop)
    shop.train()
    return shop
