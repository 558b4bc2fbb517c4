# Each target is enough by itself on a bare clone. They need Python 3.12+ and npm.

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
NPM := site_assets/node_modules/.package-lock.json
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.12 \
	--generate-hashes --no-header --no-annotate --group build
CANDIDATES := $(PYTHON) python3.13 python3.14 python3.12 python3 python \
	$(wildcard $(or $(PYENV_ROOT),$(HOME)/.pyenv)/versions/3.*/bin/python)
# A file's tests share their pages, so they stay together. The slow browser files go first.
WORKERS := -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: site test platforms bench lint lint-workflows browser wheel lock

site: .venv/site.done
	@$(BIN)/python -m builder build

test: browser .venv/dev.done $(NPM)
	$(BIN)/python -m pytest $(WORKERS) $(ARGS)

# Needs Wine, QEMU and micromamba: see docs/developing.md.
platforms: browser .venv/dev.done
	$(BIN)/python -m pytest tests/platforms -m emulators $(ARGS)

bench: browser .venv/dev.done $(NPM)
	$(BIN)/python -m tests.benchmarks $(ARGS)

lint: .venv/dev.done $(NPM)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy
	cd site_assets && npx --no tsc && npx --no oxlint
	site_assets/node_modules/.bin/oxlint --config site_assets/.oxlintrc.json builder

lint-workflows: build/actionlint
	$</bin/actionlint .github/workflows/*.yml builder/commands/new/pages.yml

build/actionlint:
	micromamba create --yes --quiet --channel conda-forge --prefix $(CURDIR)/$@ actionlint

browser: .venv/site.done
	@$(BIN)/python -m tests.get_browser

wheel: .venv/site.done
	$(BIN)/python -m hatchling build --target wheel --directory build

lock: .venv/dev.done
	$(LOCK) --extra engines --group dev --output-file requirements/dev.txt $(ARGS)
	$(LOCK) --constraints requirements/dev.txt --output-file requirements/site.txt

$(BIN)/python:
	@for python in $(CANDIDATES); do \
		if $$python -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null; then \
			echo "$$python -m venv .venv"; \
			$$python -m venv .venv && exit; \
			rm -f $@; exit 1; \
		fi; \
	done; \
	echo "labpress needs Python 3.12 or newer. Get it from https://www.python.org/downloads/" \
		"or with 'pyenv install 3.13', or name it: make PYTHON=/path/to/python" >&2; \
	exit 1

.venv/site.done: requirements/site.txt pyproject.toml | $(BIN)/python
	$(PIP) --require-hashes --requirement $<
	$(PIP) --no-deps --no-build-isolation --editable .
	@$(BIN)/python -m compileall -q builder lab_core
	@touch $@

.venv/dev.done: requirements/dev.txt .venv/site.done
	$(PIP) --require-hashes --requirement $<
	@touch $@

$(NPM): site_assets/package-lock.json
	cd site_assets && npm ci --include=dev --ignore-scripts --no-audit --no-fund
