PYTHON ?= python3
BIN := .venv/bin
APT = $(if $(filter 0,$(shell id -u)),,sudo) sh -c 'apt-get update -qq && \
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(1)'
OPENGL := libegl1 libegl-mesa0 libgl1 libopengl0 libgl1-mesa-dri
TRY_OPENGL := $(BIN)/python -c 'from motorium.hardware.sim.opengl import gl_context; gl_context(8, 8).free()'

.PHONY: demo test lint check benchmarks setup

demo: setup
	$(BIN)/python examples/demo.py

test: setup
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

benchmarks: setup
	$(BIN)/python benchmarks/run.py

setup: .venv/installed
	@$(TRY_OPENGL) 2>/dev/null || { \
		echo "Installing the OpenGL libraries that videos and simulated cameras need."; \
		$(call APT,$(OPENGL)) && $(TRY_OPENGL); }

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit( \
		"Motorium needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.12")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || $(call APT,$(notdir $(PYTHON))-venv)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
