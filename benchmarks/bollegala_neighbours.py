"""The neighbour experiment of Bollegala et al. (2015): how well does each reduction keep the cosines?

python benchmarks/bollegala_neighbours.py TASK_FOLDER --plot docs/neighbours.svg
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse, stats
from task_folder import read_task

from termloom_models.methods.bollegala.frequent_ngrams import FrequentNgrams
from termloom_models.methods.bollegala.reductions import Projection, fit_reducer
from termloom_models.numerics.arrays import Floats, Sparse

DIMENSIONS = (10, 50, 100, 300, 600)
# The coefficients are averaged over this many vectors, each against all the others.
QUERIES = 200
# The shape of the paper's real vectors.
REAL_TERMS, REAL_FEATURES = 2454, 1000
COEFFICIENTS = ("Pearson's r", "Kendall's τ")
STYLES = {
    "PVP": ("#0072b2", "o-"),
    "PVP, no Gram–Schmidt": ("#0072b2", "o:"),
    "L2": ("#e69f00", "x--"),
    "SVD": ("#d55e00", "s-"),
    "SVD, negatives kept": ("#d55e00", "s:"),
    "NMF": ("#009e73", "^-"),
}

# For each reduction, the two coefficients at each of DIMENSIONS.
Curves = dict[str, list[tuple[float, float]]]


def synthetic_vectors(features: int) -> Sparse:
    """1,000 vectors of uniform values, each set to zero with a probability of 0.98."""
    values, draws = np.random.default_rng(0).random((2, 1000, features), np.float32)
    return sparse.csr_array(values * (draws >= 0.98))


def term_vectors(folder: Path) -> Sparse:
    terms = sorted({source for source, _ in read_task(folder).seeds})
    terms = [terms[row] for row in np.random.default_rng(0).permutation(len(terms))[:REAL_TERMS]]
    return FrequentNgrams.of(terms, REAL_FEATURES).vectors(terms)


def reductions(vectors: Sparse) -> Iterator[tuple[str, Floats]]:
    """Each reduction at each of DIMENSIONS. All but NMF are nested, so that one fit serves every size."""
    largest = max(DIMENSIONS)
    svd = fit_reducer(vectors, "svd", largest)
    nested = {
        "PVP": fit_reducer(vectors, "pvp", largest),
        "PVP, no Gram–Schmidt": fit_reducer(vectors, "pvp", largest, gram_schmidt=False),
        "L2": fit_reducer(vectors, "l2", largest),
        "SVD": svd,
        "SVD, negatives kept": Projection(svd.state),
    }
    for name, reducer in nested.items():
        reduced = reducer.reduce(vectors)
        yield from ((name, reduced[:, :size]) for size in DIMENSIONS)
    yield from (("NMF", fit_reducer(vectors, "nmf", size).reduce(vectors)) for size in DIMENSIONS)


def neighbour_cosines(vectors: Floats) -> Floats:
    """(QUERIES, vectors - 1). Rounded, so that rounding errors break no ties."""
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    cosines = (units[:QUERIES] @ units.T).astype(np.float64).round(5)
    return np.array([np.delete(row, itself) for itself, row in enumerate(cosines)])


def agreement(before: Floats, after: Floats) -> tuple[float, float]:
    """The mean r and τ-b. A vector whose cosines are all equal counts as 0."""
    rows = [(old, new) for old, new in zip(before, after, strict=True) if np.ptp(old) and np.ptp(new)]
    pearson = sum(np.corrcoef(old, new)[0, 1] for old, new in rows)
    kendall = sum(stats.kendalltau(old, new).statistic for old, new in rows)
    return pearson / len(before), kendall / len(before)


def measure(vectors: Sparse) -> Curves:
    before = neighbour_cosines(vectors.toarray())
    curves: Curves = {name: [] for name in STYLES}
    for name, reduced in reductions(vectors):
        curves[name].append(agreement(before, neighbour_cosines(reduced)))
    return curves


def plot(results: dict[str, Curves], path: Path) -> None:
    import matplotlib.pyplot as plt  # optional: the `benchmarks` extra

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "neighbours"})
    figure, axes = plt.subplots(
        2, len(results), figsize=(10, 6), sharex=True, sharey=True, layout="constrained"
    )
    for column, (title, curves) in enumerate(results.items()):
        axes[0, column].set_title(title)
        axes[1, column].set_xlabel("Dimensions")
        for row, coefficient in enumerate(COEFFICIENTS):
            axes[row, 0].set_ylabel(coefficient)
            axes[row, column].grid(alpha=0.3)
            for name, (colour, style) in STYLES.items():
                values = [point[row] for point in curves[name]]
                axes[row, column].plot(DIMENSIONS, values, style, color=colour, label=name, markersize=4)
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=len(STYLES))
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description="Repeat the paper's neighbour experiment.")
    parser.add_argument("task_folder", type=Path, help="its seeds' sources give the real vectors")
    parser.add_argument("--plot", type=Path, help="an image to write; needs matplotlib")
    options = parser.parse_args()
    sets = {
        "Synthetic, 1,000 features": synthetic_vectors(1000),
        "Synthetic, 10,000 features": synthetic_vectors(10_000),
        "Terms, 1,000 n-grams": term_vectors(options.task_folder),
    }
    results = {title: measure(vectors) for title, vectors in sets.items()}
    for title, curves in results.items():
        print(f"\n| {title}: r / τ |", " | ".join(map(str, DIMENSIONS)), "|")
        print("|---" * (len(DIMENSIONS) + 1) + "|")
        for name, curve in curves.items():
            print(f"| {name} |", " | ".join(f"{r:.2f} / {tau:.2f}" for r, tau in curve), "|")
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
