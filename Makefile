PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
RUNNABLE := .venv/runnable
READY := .venv/ready
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt
# Every process that a test starts would otherwise compile Django again.
export PYTHONDONTWRITEBYTECODE :=

.PHONY: install run test careless check bench memory installs faults api-snapshot screenshots

install: $(READY)

$(RUNNABLE): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(INSTALL) --editable .
	touch $@

# The tools for development are apart, since some have no wheel for systems that Turfbook runs on.
$(READY): $(RUNNABLE)
	$(INSTALL) --editable '.[dev]'
	touch $@

run: $(RUNNABLE)
	$(BIN)/turfbook serve --demo --port $(PORT)

test: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

careless: $(READY)
	CARELESS=$${CARELESS:-1-4} $(MAKE) test ARGS='tests/careless $(ARGS)'

check: export TURFBOOK_DATA_DIR := .venv/check-data
check: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/djlint templates --lint --check
	$(BIN)/lint-imports
	$(BIN)/check-jsonschema --builtin-schema vendor.compose-spec docker-compose.yml
	$(BIN)/turfbook makemigrations --check --dry-run

api-snapshot: export TURFBOOK_DATA_DIR := .venv/check-data
api-snapshot: $(READY)
	$(BIN)/turfbook spectacular --validate --fail-on-warn --format openapi-json \
		--file tests/config/openapi.json

installs: $(READY)
	$(BIN)/python -m tests.config.installs

faults: $(READY)
	$(BIN)/python -m tests.benchmarks.faults $(ARGS)

memory: $(READY)
	$(BIN)/python -m tests.benchmarks.memory $(ARGS)

bench: $(READY)
	$(BIN)/python -m tests.benchmarks.speed $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m tests.benchmarks.backlog)

screenshots: $(READY)
	$(BIN)/python -m tests.browser.screenshots
