# Not 3.15 yet: sqlcipher3, which encrypts the database, has no build for it.
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PIN := uv pip compile --quiet --universal --python-version $(PYTHON_VERSION) --upgrade \
	--generate-hashes --no-header --no-annotate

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

# Pins the latest release of each dependency in pyproject.toml. Needs uv.
pins:
	$(PIN) pyproject.toml -o requirements.txt
	$(PIN) pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt
	$(PIN) --group build -c requirements-dev.txt -o requirements-build.txt

$(VENV)/installed: requirements.txt requirements-build.txt pyproject.toml .python-version
	@$(PYTHON) -V 2>/dev/null | grep -qF "Python $(PYTHON_VERSION)." || { \
		echo "Python $(PYTHON_VERSION) is needed. Install it, or say where it is: make PYTHON=PATH" >&2; exit 1; }
	@echo "Installing into $(VENV)" >&2
	@$(PYTHON) -m venv --clear $(VENV)
	@$(PIP) --require-hashes -r requirements.txt -r requirements-build.txt
	@$(PIP) --no-deps --no-build-isolation -e .
	@$(BIN)/python -m compileall -q bot
	@touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	@$(PIP) --require-hashes -r requirements-dev.txt
	@touch $@
