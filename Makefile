# Needs only Python and make. uv fills .venv with the Python in .python-version, which it fetches if there is none,
# and with the versions in uv.lock.
PYTHON ?= python3
BIN := .venv/bin
UV := .uv/bin/uv

.PHONY: serve test lint install

serve: install
	$(BIN)/prophet serve $(ARGS)

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv

.venv/installed: .python-version pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --inexact --compile-bytecode
	touch $@
