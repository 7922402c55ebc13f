"""The default method: views shortlist targets, terms compete for them, and a forest re-ranks.

1. Each view (`views/`) compares sources with targets in its own way. Their sum finds some hundred targets for
   a term, and a blend of the quicker views keeps 24. Above 30,000 targets the search reads an inverted index.
2. The blend, a conditional logit with "no answer" as one choice, weighs the views' features.
3. In the competition, belief propagation lowers a target that another open term needs more.
4. Extra trees and boosted trees judge the finalists, and are calibrated on seeds that they did not see.
5. The probabilities are adjusted to the share of open terms that have an answer at all, which is estimated as
   by Saerens, Latinne and Decaestecker (2002). Last, a candidate that contradicts its term gives way.

A seed is always ranked by views that did not learn from it, or the forest would learn that the views are
perfect. A hash of its spelling fixes its fold, so that runs can be compared term by term. The seeds are shown
a second time without their answers, so that the forest learns what a missing answer looks like.

While seeds are few, the model also learns from its own likely matches. These guesses have folds too, so that
none confirms itself. They can carry what a seed taught back to its fold, so the held-out figures are then
taken before the first guess, and are only lower bounds.
"""
