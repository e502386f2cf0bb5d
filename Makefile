PYTHON ?= python3
BIN := .venv/bin
GAME ?= hvt
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: ci chromium compiled quick demo test test-browser test-ecosystem test-install test-javascript test-manual coverage lint bench install

demo: install
	@echo "== 1. Train the operators on Medium, and score them on fresh deals"
	$(BIN)/ot-envs train hvt-ppo --out $(RUN)/operators
	$(BIN)/ot-envs eval hvt --agent $(RUN)/operators --episodes 200000
	@echo "== 2. Train an HVT player against them, and export it"
	$(BIN)/ot-envs train hvt-duel-ppo --agent operators=$(RUN)/operators --out $(RUN)/hvt
	$(BIN)/ot-envs export $(RUN)/hvt --out $(RUN)/hvt.onnx
	mkdir $(RUN)/page && cp $(addprefix examples/javascript/,index.html page.css page.js) $(RUN)/page
	$(BIN)/ot-envs export $(RUN)/hvt --agent operators=$(RUN)/operators --out $(RUN)/page/duel.wasm
	@echo "== 3. Play duels with the exported file"
	$(BIN)/ot-envs rollout hvt-duel --agent hvt=$(RUN)/hvt.onnx --agent operators=$(RUN)/operators --episode 0
	$(BIN)/ot-envs eval hvt-duel --agent hvt=$(RUN)/hvt.onnx --agent operators=$(RUN)/operators --episodes 30000
	@echo "== 4. To play against either of them, run this and open http://127.0.0.1:8000"
	@echo "$(PYTHON) -m http.server --bind 127.0.0.1 --directory $(RUN)/page"

# With `make -j2`, what needs no compiled game runs beside the compile.
ci: compiled .venv-ecosystem/installed coverage lint test-manual test test-ecosystem test-install test-javascript test-browser

# After an edit to one game: its rule tests run as plain Python, so nothing has to compile.
quick: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	NUMBA_DISABLE_JIT=1 $(BIN)/pytest -q -n 2 -m "not many_games" tests/games/$(GAME)

# Compiling first, two games at a time, keeps the tests' workers from each compiling the same one.
compiled: install
	echo tactics operators phobos hvt | NUMBA_BOUNDSCHECK=1 xargs -n 1 -P 2 $(BIN)/ot-envs compile

test: compiled
	$(BIN)/pytest -q -n auto --maxprocesses 4

# RLlib holds Gymnasium at 1.2.2, so the frameworks get an environment of their own.
test-ecosystem: compiled .venv-ecosystem/installed
	PYTHONDONTWRITEBYTECODE= .venv-ecosystem/bin/pytest -q tests/ecosystem

test-install: compiled
	$(BIN)/pytest -q -n 2 tests/install

test-javascript: compiled chromium
	$(BIN)/pytest -q tests/javascript

test-browser: compiled chromium
	$(BIN)/pytest -q tests/browser

chromium:
	command -v chromium || { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq chromium; }

# The manual's long commands: the demo, the experiments, the examples and the benchmark.
test-manual: compiled .venv-ecosystem/installed
	PYTHONDONTWRITEBYTECODE= .venv-ecosystem/bin/pytest -q -n 2 tests/manual

# Of the rules. Compiled code can't be traced, so they run as plain Python.
coverage: install
	NUMBA_DISABLE_JIT=1 $(BIN)/coverage run -m pytest -q -m "not many_games" \
		tests/games tests/plain tests/suite/test_bad_input.py
	$(BIN)/coverage report

lint: install node_modules/installed
	npm run --silent lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy --strict ot_envs agents

# The peers get an environment of their own: JAX is large, and nothing else needs it.
bench: .venv-bench/installed .venv-release/installed
	.venv-bench/bin/ot-envs compile
	.venv-bench/bin/python -m experiments.bench

.venv-release/installed:
	$(PYTHON) -m venv .venv-release
	.venv-release/bin/pip install -q -c requirements.txt "ot-envs[train] @ git+file://localhost$(CURDIR)@ddb0586"
	@touch $@

install: .venv/installed

node_modules/installed: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c requirements.txt -e ".[train,export,wasm,web,data,dev,e2e]"
	@touch $@

# Every extra at once, which shows that they can live together. Only a small part of them
# is ever imported, so the tests write the bytecode as they go.
.venv-ecosystem/installed: pyproject.toml requirements-ecosystem.txt
	$(PYTHON) -m venv .venv-ecosystem
	.venv-ecosystem/bin/pip install -q --no-compile -c requirements-ecosystem.txt \
		-e ".[train,export,wasm,web,data,ray,rllib,tianshou,torchrl,bench,dev,e2e]"
	@touch $@

.venv-bench/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install -q -c requirements.txt -e ".[train,bench]"
	@touch $@
