PYTHON ?= python3
BIN := .venv/bin
RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: demo test test-ecosystem test-install test-javascript test-manual coverage lint bench install

demo: install
	@echo "== 1. Train the operators on Medium, and score them on fresh deals"
	$(BIN)/ot-envs train hvt-ppo --out $(RUN)/operators
	$(BIN)/ot-envs eval hvt --agent $(RUN)/operators --episodes 200000
	@echo "== 2. Train an HVT player against them, and export it"
	$(BIN)/ot-envs train hvt-duel-ppo --agent operators=$(RUN)/operators --out $(RUN)/hvt
	$(BIN)/ot-envs export $(RUN)/hvt --out $(RUN)/hvt.onnx
	@echo "== 3. Play duels with the exported file"
	$(BIN)/ot-envs rollout hvt-duel --agent hvt=$(RUN)/hvt.onnx --agent operators=$(RUN)/operators --episode 0
	$(BIN)/ot-envs eval hvt-duel --agent hvt=$(RUN)/hvt.onnx --agent operators=$(RUN)/operators --episodes 50000

# Compiling first, two games at a time, keeps the workers from each compiling the same one.
test: install
	echo tactics operators phobos hvt | NUMBA_BOUNDSCHECK=1 xargs -n 1 -P 2 $(BIN)/ot-envs compile
	$(BIN)/pytest -q -n auto --maxprocesses 4

# RLlib holds Gymnasium at 1.2.2, so the frameworks get an environment of their own.
test-ecosystem: .venv-ecosystem/installed
	PYTHONDONTWRITEBYTECODE= .venv-ecosystem/bin/pytest -q tests/ecosystem

test-install: install
	$(BIN)/pytest -q -n 2 tests/install

test-javascript: install
	npm ci --prefix examples/javascript --ignore-scripts --no-audit --no-fund
	$(BIN)/pytest -q tests/javascript

# The manual's long commands: the demo, the experiments, the examples and the benchmark.
test-manual: install .venv-ecosystem/installed
	PYTHONDONTWRITEBYTECODE= .venv-ecosystem/bin/pytest -q -n 2 tests/manual

# Of the rules. Compiled code can't be traced, so they run as plain Python.
coverage: install
	NUMBA_DISABLE_JIT=1 $(BIN)/coverage run -m pytest -q -m "not many_games" \
		tests/games tests/suite/test_golden.py tests/suite/test_bad_input.py
	$(BIN)/coverage report

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict ot_envs agents

# The peers get an environment of their own: JAX is large, and nothing else needs it.
bench: .venv-bench/installed
	.venv-bench/bin/ot-envs compile
	.venv-bench/bin/python -m experiments.bench

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c requirements.txt -e ".[train,export,data,dev]"
	@touch $@

# Every extra at once, which shows that they can live together. Only a small part of them
# is ever imported, so the tests write the bytecode as they go.
.venv-ecosystem/installed: pyproject.toml requirements-ecosystem.txt
	$(PYTHON) -m venv .venv-ecosystem
	.venv-ecosystem/bin/pip install -q --no-compile -c requirements-ecosystem.txt \
		-e ".[train,export,data,ray,rllib,tianshou,torchrl,bench,dev]"
	@touch $@

.venv-bench/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install -q -c requirements.txt -e ".[train,bench]"
	@touch $@
