PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PIN := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate

.PHONY: demo run test lint docs bench soak image-test pins

demo: $(VENV)/installed
	@$(BIN)/lorem say the 30

run: $(VENV)/installed
	@exec $(BIN)/lorem run

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m cogapp -P --check --verbosity=1 -I docs docs/commands.md docs/settings.md

docs: $(VENV)/installed-dev
	$(BIN)/python -m cogapp -P -r -I docs docs/commands.md docs/settings.md

bench: $(VENV)/installed-dev
	@$(PIP) cobe==3.0.1
	$(BIN)/python -m benchmarks $(ONLY)

soak: $(VENV)/installed-dev
	LOREM_TEST_KILLS=100 $(BIN)/pytest -q tests/e2e/test_kills.py

image-test: $(VENV)/installed-dev
	$(BIN)/pytest -q tests/image/check_image.py tests/image/check_install.py

# Needs uv. Run it after changing the dependencies in pyproject.toml.
pins:
	$(PIN) pyproject.toml -o requirements.txt
	$(PIN) pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt
	$(PIN) --group build -c requirements-dev.txt -o requirements-build.txt

$(VENV)/installed: requirements.txt requirements-build.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.13")'
	@echo "Installing into $(VENV)" >&2
	@$(PYTHON) -m venv $(VENV)
	@$(PIP) --require-hashes -r requirements.txt -r requirements-build.txt
	@$(PIP) --no-deps --no-build-isolation -e .
	@$(BIN)/python -m compileall -q bot
	@touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	@$(PIP) --require-hashes -r requirements-dev.txt
	@touch $@
