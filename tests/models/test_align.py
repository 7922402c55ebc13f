import csv

import pytest
import typer
from typer.testing import CliRunner

from termloom.cli.align import align
from termloom.errors import InvalidInput
from termloom.folders import SAMPLE


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "en.tsv": 'term\nOtitis\nAsthma\n"Anemia, ""mild"""\n',
        "fr.tsv": "term\nAnémie légère\nAsthme\nOtite\n",
        "seed.tsv": "source\ttarget\nOtitis\tOtite\n",
        "only.tsv": "term\nAsthma\nOtitis media\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    app = typer.Typer()
    app.command()(align)

    def run(*options, output="out.tsv", lexicons=("en.tsv", "fr.tsv")):
        arguments = [*lexicons, "--languages", "en", "fr", "--output", output, *options]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        with (tmp_path / output).open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file, delimiter="\t")), result.stderr

    return run


def test_it_ranks_the_terms_without_a_seed_and_warns_of_rough_scores(run):
    rows, message = run("--seed", "seed.tsv", "--top", "1")
    assert [row[:3] for row in rows] == [
        ["source", "target", "rank"],
        ["Asthma", "Asthme", "1"],
        ['Anemia, "mild"', "Anémie légère", "1"],
    ]
    assert "only put the candidates in order" in message


def test_only_changes_no_score_and_may_name_new_terms(run):
    everything, _ = run()
    some, _ = run("--only", "only.tsv")
    assert some[1:4] == [row for row in everything if row[0] == "Asthma"]
    assert some[4][:2] == ["Otitis media", "Otite"]


@pytest.mark.parametrize(
    ("output", "message"), [("no/out.tsv", "folder that exists"), ("en.tsv", "input files")]
)
def test_a_bad_output_is_refused(run, output, message):
    with pytest.raises(InvalidInput, match=message):
        run(output=output)


def test_with_drafts_each_row_says_its_origin_and_the_target_lexicon_is_optional(run):
    options = "--seed", "seed.tsv", "--only", "only.tsv", "--drafts"
    both, _ = run(*options)
    assert both[0] == ["source", "target", "rank", "score", "origin"]
    assert (both[1][1], both[1][4]) == ("Asthme", "lexicon")
    alone, _ = run(*options, lexicons=["en.tsv"])
    assert {row[4] for row in alone[1:]} == {"draft"}
    assert next(row[1] for row in alone if row[0] == "Otitis media").startswith("Otite")


def test_without_drafts_the_target_lexicon_is_needed(run):
    with pytest.raises(InvalidInput, match="--drafts"):
        run(lexicons=["en.tsv"])


def test_another_language_is_evidence(run, tmp_path):
    (tmp_path / "ja.tsv").write_text("term\n喘息\n貧血\n耳炎\n", encoding="utf-8")
    (tmp_path / "es.tsv").write_text(
        "source\ttarget\n喘息\tAsma\n貧血\tAnemia\n耳炎\tOtitis\n", encoding="utf-8"
    )
    options = "--languages", "ja", "fr", "--other", "es=es.tsv", "--top", "1"
    rows, _ = run(*options, lexicons=("ja.tsv", "fr.tsv"))
    assert {row[0]: row[1] for row in rows[1:]} == {
        "喘息": "Asthme",
        "貧血": "Anémie légère",
        "耳炎": "Otite",
    }


@pytest.mark.parametrize(
    ("other", "message"),
    [("es.tsv", "a language and a file"), ("fr=seed.tsv", "third language"), ("es=es.tsv", "none of the")],
)
def test_a_bad_other_language_is_refused(run, tmp_path, other, message):
    (tmp_path / "es.tsv").write_text("source\ttarget\nRash\tErupción\n", encoding="utf-8")
    with pytest.raises(InvalidInput, match=message):
        run("--other", other)


def test_a_memory_needs_no_lexicon_and_no_seeds(run, tmp_path):
    (tmp_path / "en.tsv").write_text("term\ncrutch\nzebra\n", encoding="utf-8")
    rows, _ = run("--memory", str(SAMPLE / "memory.tsv"), "--top", "1", lexicons=["en.tsv"])
    assert [row[:2] for row in rows[1:]] == [["crutch", "béquille"]]
