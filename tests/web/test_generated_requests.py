"""Schemathesis makes requests from the OpenAPI document, valid and not, and none may end in a server error.

For a long search: `TERMLOOM_TESTS_EXAMPLES=100 pytest tests/web/test_generated_requests.py`.
"""

import os
import random

import hypothesis
import pytest
from hypothesis import strategies as st

from termloom import projects
from termloom.accounts import credentials
from termloom.bulk import accepting
from termloom.store import CredentialKind

EXAMPLES = int(os.environ.get("TERMLOOM_TESTS_EXAMPLES", 3))

# Random values name nothing, so these often take their place, to reach what lies behind a look-up.
KNOWN = {
    "id": ["S1", "S3", "S5"],
    "ids": [["S2", "S4"]],
    "source": ["fever", "cough", "cold", None],
    "term": ["fever", "pyrexia"],
    "target": ["toux", "fièvre"],
    "target_id": [None],
    "name": ["annotator"],
    "languages": [["en", "fr"]],
    "queries": ['{"q0": {"query": "pyrexia"}}'],
    "model_id": [1],
    "bulk_id": [1],
    "decision_id": [1, 2],
    "import_id": [1, 2, 3, 4, 5, 6],
    "invitation_id": [1],
    "file_id": [1],
}


@pytest.fixture
def furnished(small):
    """A project with a corpus, a model, a decision and a sample to check."""
    small.load("source", "".join(f"virus {n}\n" for n in range(20)))
    small.load("target", "".join(f"virus {n}\n" for n in range(20)))
    small.load("source-corpus", "Acute bronchitis with fever. Acute bronchitis again.", "notes.txt")
    small.train()
    small.decide("fever", "accept", "fièvre")
    accepting.draw(small.session, small.project, small.admin, 0.01, accepting.MIN_SAMPLE)
    return small


def operations_of(app):
    """Those that remove what others need come last."""
    # Here, so that test processes which do not run this test do not wait for it.
    import schemathesis

    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema = schemathesis.openapi.from_asgi(app.openapi_url, app, config=config).include(path_regex="^/api/")
    return sorted(
        (each.ok() for each in schema.get_all_operations()),
        key=lambda each: (each.method == "delete", "take-back" in each.path, -len(each.path)),
    )


def with_known_values(fields, chance):
    if not isinstance(fields, dict):
        return fields
    return fields | {
        name: chance.choice(KNOWN[name]) for name in fields if name in KNOWN and chance.random() < 0.6
    }


def statuses_of(operation, token):
    from schemathesis import GenerationMode

    statuses, chance = set(), random.Random(operation.label)

    @hypothesis.seed(EXAMPLES)
    @hypothesis.settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.one_of(operation.as_strategy(mode) for mode in GenerationMode))
    def ask(case):
        if "slug" in case.path_parameters:
            case.path_parameters = with_known_values(case.path_parameters, chance) | {"slug": "med"}
        case.query, case.body = with_known_values(case.query, chance), with_known_values(case.body, chance)
        statuses.add(case.call(headers={"Authorization": f"Bearer {token}"}).status_code)

    ask()
    return statuses


@pytest.mark.on("sqlite", "postgres")
def test_no_generated_request_ends_in_a_server_error(app, furnished):
    session, statuses = furnished.session, {}
    token = credentials.issue(session, CredentialKind.TOKEN, furnished.admin)
    for operation in operations_of(app):
        # A generated change of settings may have archived it.
        projects.change(session, furnished.project, projects.Changes(archived=False))
        statuses[operation.label] = statuses_of(operation, token)
    assert [label for label, seen in statuses.items() if max(seen) >= 500] == []
    succeeded = [label for label, seen in statuses.items() if min(seen) < 300]
    assert len(succeeded) > len(statuses) / 2, "Most requests did not get as far as their handlers."
