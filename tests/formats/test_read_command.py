"""`termloom read`, and the promise that every choice can be made in every way."""

import inspect

import pytest
from typer.testing import CliRunner

from termloom.cli import app, files, imports, read
from termloom.errors import InvalidInput
from termloom.formats import ReadOptions
from termloom.imports.choices import ImportChoices
from termloom.web.pages.imports import ChoicesForm


@pytest.fixture
def run(tmp_path):
    def run(content, flags):
        path = tmp_path / "terms"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        words = [str(path) if word == "FILE" else word for word in flags.split()]
        return CliRunner().invoke(app, ["read", *words], catch_exceptions=False)

    return run


def test_terms_are_printed_as_tsv_and_warnings_apart(run):
    content = 'Glossary\nid,en,fr,status\nC1,fever|pyrexia,fièvre,\n,"5"" needle",aiguille,draft\n'
    result = run(content, "FILE")
    assert result.stdout.splitlines() == [
        "concept\tlanguage\tterm\tstatus",
        "C1\ten\tfever\tpreferred",
        "C1\ten\tpyrexia\tadmitted",
        "C1\tfr\tfièvre\tpreferred",
        'line 4\ten\t"5"" needle"\tpreferred',
        "line 4\tfr\taiguille\tdraft",
    ]
    assert "left out as a title" in result.stderr


@pytest.mark.parametrize(
    ("content", "flags", "terms"),
    [
        ("A,B\ntoux,cough\n", "FILE --languages English fra --columns B A", {"en cough", "fr toux"}),
        ("cough\ttoux\n", "--languages fr --columns 2 FILE", {"fr toux"}),
        ("cough\ttoux\n", "--languages en fr FILE", {"en cough", "fr toux"}),
        ("gorączka".encode("cp1250"), "FILE --languages pl --encoding cp1250", {"pl gorączka"}),
        ("a;b\nc;d\n", "FILE --languages en --delimiter none", {"en a;b", "en c;d"}),
        ("term\n", "FILE --languages en --no-header", {"en term"}),
        ("x\ty\tz\n", "FILE --roles ignore,term:en,synonyms:en", {"en y", "en z"}),
        ("# note\ncough\ttoux\n", "FILE --languages en --format omegat", {"en cough"}),
    ],
)
def test_flags(run, content, flags, terms):
    rows = [line.split("\t") for line in run(content, flags).stdout.splitlines()[1:]]
    assert {f"{language} {term}" for _, language, term, _ in rows} == terms


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--languages de", "terms in de"),
        ("--languages en eng", "two different"),
        ("--format x", "not a format"),
    ],
)
def test_a_refusal_names_its_cause(run, flags, cause):
    with pytest.raises(InvalidInput, match=cause):
        run("en,fr\ncough,toux\n", f"FILE {flags}")


def test_a_printed_lexicon_can_be_read_again(run):
    printed = run("id,en\nC1,fever\nC2,cough\n", "FILE").stdout
    assert run(printed, "FILE --languages en").stdout == printed


def test_every_choice_has_a_flag_and_a_form_field():
    # The side follows from what a file is imported as. The REST fields are `ImportChoices` itself.
    choices = set(ImportChoices.model_fields) - {"side"}
    assert choices <= set(inspect.signature(imports.import_file).parameters)
    assert choices - {"columns"} == set(ChoicesForm.model_fields)
    assert choices & set(ReadOptions.model_fields) <= set(inspect.signature(read.read_file).parameters)


def test_align_takes_lexicons_and_seeds_from_one_termbase_but_learns_from_no_draft(tmp_path):
    path = tmp_path / "glossary.po"
    path.write_text('msgid "cough"\nmsgstr "toux"\n\n#, fuzzy\nmsgid "cold"\nmsgstr "froid"\n')
    task = files.read_task(path, path, path, ("en", "fr"))
    assert (task.sources, task.targets) == (["cough", "cold"], ["toux", "froid"])
    assert task.seeds == [("cough", "toux")]


def test_a_question_is_a_refusal_that_names_the_flags_and_they_work(run):
    content = "en,fr,status\ngift,poison,Class B\n"
    with pytest.raises(InvalidInput, match="Forbidden or obsolete: --statuses 'Class B=deprecated'"):
        run(content, "FILE")
    assert "poison\tdeprecated" in run(content.replace("Class ", ""), "FILE --statuses B=deprecated").stdout


def test_printed_pairs_can_be_read_again(run):
    printed = run("id,en,fr,status\nC1,fever|pyrexia,fièvre,\nC2,cough,tousser,draft\n", "FILE").stdout
    assert run(printed, "FILE --languages en fr").stdout == printed
