"""The method of Bollegala, Kontonatsios and Ananiadou (2015), as published.

Terms become vectors of character n-grams, or of the words around them. The vectors are reduced, partial least
squares maps those of sources to those of targets, and a forest judges each pair.

The code follows the paper's prose, since its tables and pseudo-code were not available. Where the prose is
silent, case and accents are folded, the regression centres but does not scale, and the trees follow
scikit-learn's defaults. NMF is capped at 50 multiplicative updates, where the paper uses projected gradients.
With more than 2,000 targets, the forest judges only the 500 nearest to the mapped source.
"""
