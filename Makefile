PYTHON ?= python3
BIN := .venv/bin
# `make PIP="uv pip"` is much quicker, but does not read pip's configuration.
PIP ?= $(BIN)/pip
# Compiling every module of every package would double the wait, so Python compiles those that it uses.
INSTALL := install --quiet --no-compile
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install check test test-quick test-encoder test-lowest lock

run: install
	$(BIN)/termloom serve

install: .venv/installed

check: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test: check
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# Leaves out what needs a browser, Postgres, another process or a long training. See tests/conftest.py.
test-quick: check
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -q -m "not slow"

# In an environment of its own, since the base install has no PyTorch. It downloads a 470 MB model.
test-encoder: .venv-encoder/installed
	.venv-encoder/bin/python -m pytest -p no:cacheprovider tests/encoder

# Needs uv. It runs the tests on the lowest versions that pyproject.toml allows.
test-lowest:
	uv venv --quiet --clear --python $(PYTHON) .venv-lowest
	uv pip compile -q pyproject.toml --python .venv-lowest --extra engines --extra oidc \
		--resolution lowest-direct --no-deps -o .venv-lowest/lowest.txt
	uv pip install --quiet --python .venv-lowest --editable '.[dev]' --constraint .venv-lowest/lowest.txt
	.venv-lowest/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(TESTS)

# Needs uv. Run it after a change to the dependencies in pyproject.toml.
lock:
	uv pip compile -q pyproject.toml --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev -o requirements/dev.txt
	uv pip compile -q pyproject.toml --universal --python-version 3.11 --no-header --no-annotate \
		-c requirements/dev.txt -o requirements/run.txt

.venv/installed: pyproject.toml requirements/run.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Termloom needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@echo "Installing into .venv, which takes a minute or two."
	$(PYTHON) -m venv .venv
	$(PIP) $(INSTALL) -r requirements/run.txt
	$(PIP) $(INSTALL) --no-deps --editable .
	touch $@

.venv/installed-dev: .venv/installed requirements/dev.txt
	$(PIP) $(INSTALL) -r requirements/dev.txt
	touch $@

# It sees the packages of .venv, and adds only the encoder's.
.venv-encoder/installed: .venv/installed-dev requirements/encoder.txt
	$(PYTHON) -m venv .venv-encoder
	echo "import site; site.addsitedir('$$(echo $(CURDIR)/.venv/lib/*/site-packages)')" \
		> "$$(echo .venv-encoder/lib/*/site-packages)/base.pth"
	.venv-encoder/bin/pip $(INSTALL) -c requirements/dev.txt -r requirements/encoder.txt
	touch $@
