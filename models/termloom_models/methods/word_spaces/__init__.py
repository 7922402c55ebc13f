"""The word spaces of Hazem and Morin (2016), which compare the contexts of terms.

The words around a term are counted, weighted, and translated by the bridge dictionary and the seeds. They are
compared as they are, or after LSA, PCA or ICA. A combination's weights are chosen on held-out pairs.

The code departs from the paper in these points:

- Words that are spelt alike in both corpora translate context words too. No candidate is ranked by spelling.
- The paper describes both a joint matrix and one of target words. Here the rows are the terms of both
  languages, and the columns are the context words of both.
- Counts and log-likelihoods are square-rooted before a reduction, or a few would decide every distance.
- ICA stops after whitening, because its last step is a rotation, which changes no distance.
- In a combination, every space lowers the targets that are near to many sources, as CSLS does.
"""
