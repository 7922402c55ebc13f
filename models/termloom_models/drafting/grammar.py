"""How words are put together. It takes many pairs to learn, so an update leaves it as it is."""

from typing import NamedTuple, Self

from termloom_models.archive import packed, unpacked
from termloom_models.drafting.agreement import Agreement
from termloom_models.drafting.classifier import Classifier
from termloom_models.drafting.examples import Study
from termloom_models.drafting.joints import Joints
from termloom_models.drafting.word_order import WordOrder
from termloom_models.numerics.arrays import Arrays, nest, unnest


class Grammar(NamedTuple):
    order: WordOrder
    joints: Joints
    agreement: Agreement

    @classmethod
    def of(cls, study: Study) -> Self:
        examples = [example for example in study.examples if example.number not in study.later]
        return cls(WordOrder.fit(examples), Joints.fit(examples), Agreement.fit(examples))

    def state(self) -> Arrays:
        state: Arrays = {
            "words": packed([self.joints.choices, self.agreement.articles, self.agreement.endings])
        }
        for name, part in self._asdict().items():
            state |= nest(name, part.classifier.state())
        return state

    @classmethod
    def restore(cls, state: Arrays) -> Self:
        order, joints, agreement = (Classifier(**unnest(name, state)) for name in cls._fields)
        choices, articles, endings = unpacked(state["words"])
        return cls(
            WordOrder(order),
            Joints(joints, list(map(tuple, choices))),
            Agreement(agreement, articles, endings),
        )
