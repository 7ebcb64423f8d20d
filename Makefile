PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
DEV_INSTALLED := .venv/installed-dev
PYTEST := $(BIN)/pytest -n auto --ignore tests/faults --ignore tests/install --ignore tests/upgrade
# The checks load the settings, which must not touch the developer's own state folder.
SCRATCH := HCOM_DIR=.cache/state HCOM_DATABASE_URL=
IS_NEW_ENOUGH := -c 'import sys; sys.version_info >= (3, 11) or sys.exit("hcom-server needs Python 3.11 or later, \
	not %d.%d. Name one, as in: make run PYTHON=python3.12" % sys.version_info[:2])'

# An environment that a failed attempt has left, with an old Python or with no pip, is made anew.
define ENSURE_VENV
@test -x $(BIN)/pip && $(BIN)/python $(IS_NEW_ENOUGH) 2>/dev/null \
	|| { $(PYTHON) $(IS_NEW_ENOUGH) && $(PYTHON) -m venv --clear .venv; }
endef

.PHONY: run install test test-postgres test-agents test-faults test-install test-upgrade check schema pins bench

run: $(INSTALLED)
	$(BIN)/hcom-server serve $(ARGS)

install: $(DEV_INSTALLED)

test: $(DEV_INSTALLED)
	$(PYTEST) $(ARGS)

test-postgres: $(DEV_INSTALLED)
	$(BIN)/python -m tests.support.postgres $(PYTEST) $(ARGS)

test-agents: $(DEV_INSTALLED)
	$(BIN)/python -m tests.real_tools.run $(ARGS)

test-faults: $(DEV_INSTALLED)
	$(BIN)/pytest tests/faults $(ARGS)

test-install: $(DEV_INSTALLED)
	$(BIN)/pytest tests/install $(ARGS)

test-upgrade: $(DEV_INSTALLED)
	$(BIN)/python -m tests.support.postgres $(BIN)/pytest tests/upgrade $(ARGS)

bench: $(DEV_INSTALLED)
	$(BIN)/python -m tests.benchmarks.run $(ARGS)

check: $(DEV_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --cache-dir .cache/import-linter
	$(SCRATCH) $(BIN)/mypy
	$(SCRATCH) $(BIN)/hcom-server makemigrations --check --dry-run
	$(SCRATCH) $(BIN)/hcom-server spectacular --validate --fail-on-warn --file .cache/openapi.yaml
	diff docs/openapi.yaml .cache/openapi.yaml || { echo 'The OpenAPI document is out of date: run make schema.'; false; }

schema: $(DEV_INSTALLED)
	$(SCRATCH) $(BIN)/hcom-server spectacular --validate --fail-on-warn --file docs/openapi.yaml

pins:
	$(ENSURE_VENV)
	$(BIN)/pip install --quiet --upgrade --upgrade-strategy eager --editable '.[dev,postgres]'
	$(BIN)/pip list --format freeze --exclude-editable --exclude pip --exclude setuptools > constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	$(ENSURE_VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(DEV_INSTALLED): pyproject.toml constraints.txt
	$(ENSURE_VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,postgres]'
	touch $@ $(INSTALLED)
