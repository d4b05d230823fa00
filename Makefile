# Each target does all its own set-up. It needs Python 3.11 or later, and nothing else.

PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11, \
	$(shell $(name) -c 'import sys; print(sys.argv[1] * (sys.version_info >= (3, 11)))' $(name) 2>/dev/null)))
# Many tests wait for a timeout or a restart, so more processes than cores pay off.
TEST_PROCESSES ?= 5

# The tests start hundreds of Pythons, each of which would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

BIN := .venv/bin
# Installs Node, its packages and Redis where they are missing, then runs the command that follows.
TOOLCHAIN := $(BIN)/python -m minefleet.local.toolchain
NODE_BIN := bridge/node_modules/.bin
NODE_TOOLS := bridge/node_modules/.package-lock.json

.PHONY: help install demo build-demo experiment resume test test-fast test-long test-python test-world test-versions test-normal-rate test-latency test-lowest test-newest test-compose test-server compare-data chaos partition soak record-release protocol api-types lint format docs bench

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' Makefile

install: .venv/.installed ## Install minefleet into .venv, and Node and Redis if they are missing
	@$(TOOLCHAIN)

demo: .venv/.installed ## Watch three bots think, mine, smelt and store iron
	@$(BIN)/minefleet demo

build-demo: install ## Watch three bots gather for a cottage and build it; SAVE=FOLDER plays on a save
	@$(BIN)/python benchmarks/cottage.py $(if $(SAVE),--save "$(SAVE)")

experiment: .venv/.installed ## Compare one bot with two in 18 trials, and write a report
	@$(BIN)/minefleet experiment run config/experiments/first.toml --parallel 2

test: test-python test-world ## Run all tests but the long ones
	@PYTHONPATH=tests $(BIN)/python -m support.browser

test-fast: .venv/.installed-dev install ## Run the tests that need no game
	$(BIN)/pytest -n auto --dist loadgroup -m "not slow and not long" $(ARGS)

test-long: .venv/.installed-dev install ## Run the long tests, most of which restart whole fleets
	$(BIN)/pytest -n $(TEST_PROCESSES) --dist loadgroup -m long $(ARGS)

test-python: .venv/.installed-dev install ## Run pytest; ARGS is passed on
	$(BIN)/pytest -n $(TEST_PROCESSES) --dist loadgroup -m "not long" $(ARGS)

test-world: .venv/.installed ## Run the practice world's own tests
	$(TOOLCHAIN) node --test --test-concurrency=4 'tests/world/*.test.js' 'tests/bridge/*.test.js'

test-versions: .venv/.installed-dev install ## Check the data and packets of every game version
	MINEFLEET_TEST_ALL_VERSIONS=1 $(BIN)/pytest tests/game $(ARGS)

test-normal-rate: .venv/.installed-dev install ## Run the bots' tests without lockstep
	MINEFLEET_TEST_LOCKSTEP=0 $(BIN)/pytest -n $(TEST_PROCESSES) --dist loadgroup tests/workers $(ARGS)

test-latency: .venv/.installed-dev install ## Run the bots' tests with a round trip of 200 ms
	MINEFLEET_TEST_LATENCY_MS=200 $(BIN)/pytest -n $(TEST_PROCESSES) --dist loadgroup tests/workers $(ARGS)

test-lowest: .venv/.installed ## Install the lowest allowed version of each dependency, and run a job
	rm -rf build/lowest build/lib
	$(BIN)/python -m venv build/lowest
	build/lowest/bin/pip install --quiet --disable-pip-version-check uv
	build/lowest/bin/uv pip install --quiet --python build/lowest --resolution lowest-direct .
	build/lowest/bin/python -P tests/installed.py

test-newest: .venv/.installed ## Install into conda-forge's newest Python, and run a job
	rm -rf build/newest build/newest-python build/lib
	$(BIN)/python -m minefleet.local.conda python "$(CURDIR)/build/newest-python"
	build/newest-python/bin/python -m venv build/newest
	build/newest/bin/pip install --quiet --disable-pip-version-check .
	build/newest/bin/python -P tests/installed.py

test-compose: .venv/.installed-dev ## Check docker/compose.yaml with conda-forge's docker-compose
	test -x build/compose/bin/docker-compose || $(BIN)/python -m minefleet.local.conda docker-compose "$(CURDIR)/build/compose"
	PATH="$(CURDIR)/build/compose/bin:$$PATH" $(BIN)/pytest tests/test_compose.py

test-server: .venv/.installed-dev install ## Run the bots' tests on your server, and REWRITE ITS WORLD
	@$(BIN)/pytest --outside-server tests/workers $(ARGS)

compare-data: .venv/.installed-dev install ## Compare drops and recipes with the game's DATA=FOLDER
	$(if $(DATA),,$(error Name the game's generated data: make compare-data DATA=FOLDER [VERSION=1.21.4]))
	PYTHONPATH=tests $(BIN)/python -m game.compare "$(DATA)" $(VERSION)

chaos: .venv/.installed-dev install ## Send about 2,000 jobs during 74 faults; ARGS is passed on
	PYTHONPATH=tests unshare --map-root-user --mount $(BIN)/python -m chaos.campaign $(ARGS)

partition: .venv/.installed-dev install ## Cut a worker off from the network for 30 s
	PYTHONPATH=tests unshare --map-root-user --mount --net $(BIN)/python -m chaos.partition

soak: .venv/.installed-dev install ## Watch the memory of a busy fleet for 30 minutes
	PYTHONPATH=tests $(BIN)/python -m chaos.soak $(ARGS)

resume: .venv/.installed-dev install ## Kill an experiment of 18 trials halfway, and resume it
	PYTHONPATH=tests $(BIN)/python -m chaos.kill_experiment

record-release: .venv/.installed-dev install ## Record the interface and the data of REVISION=COMMIT for the tests
	$(if $(REVISION),,$(error Name the release: make record-release REVISION=COMMIT))
	PYTHONPATH=tests $(BIN)/python -m compatibility.record "$(REVISION)"

protocol: .venv/.installed $(NODE_TOOLS) ## Generate the bridge's types from workers/bot/wire/
	@mkdir -p bridge/protocol
	$(BIN)/python -m minefleet.workers.bot.wire.schema > bridge/protocol/schema.json
	$(TOOLCHAIN) $(NODE_BIN)/json2ts bridge/protocol/schema.json bridge/protocol/index.d.ts \
		--additionalProperties=false --unreachableDefinitions --bannerComment='export as namespace Wire'

api-types: .venv/.installed $(NODE_TOOLS) ## Generate the dashboard's types from the API's models
	$(BIN)/python -m minefleet.orchestrator.dashboard.schema | $(TOOLCHAIN) $(NODE_BIN)/json2ts \
		--additionalProperties=false --unreachableDefinitions --unknownAny=false \
		--bannerComment='export as namespace Api' > orchestrator/dashboard/api.d.ts

lint: .venv/.installed-dev protocol api-types ## Check style and types, in Python and JavaScript
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy minefleet orchestrator workers
	$(BIN)/lint-imports --no-cache --no-logo
	$(TOOLCHAIN) $(NODE_BIN)/tsc -p bridge
	$(TOOLCHAIN) $(NODE_BIN)/tsc -p bridge/world
	$(TOOLCHAIN) $(NODE_BIN)/tsc -p orchestrator/dashboard
	$(TOOLCHAIN) $(NODE_BIN)/biome check

format: .venv/.installed-dev $(NODE_TOOLS) ## Fix what the linters can fix
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(TOOLCHAIN) $(NODE_BIN)/biome check --write

docs: .venv/.installed ## Write the generated pages of docs/reference
	$(BIN)/python -m minefleet.actions.reference > docs/reference/actions.md
	PYTHONPATH=tests $(BIN)/python -m game.unplanned > docs/reference/unplanned-items.md

bench: .venv/.installed-dev install ## Run the benchmarks
	@for script in benchmarks/[!_]*.py; do echo "== $$script"; $(BIN)/python $$script || exit; done

.venv/.installed: pyproject.toml
	$(if $(PYTHON),,$(error Python 3.11 or later is needed. Install it, or name it: make PYTHON=PATH))
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

# The linters, and the packages whose types tsc reads. Nothing else runs from this copy.
$(NODE_TOOLS): bridge/package-lock.json | .venv/.installed
	$(TOOLCHAIN) npm ci --prefix bridge --ignore-scripts --no-audit --no-fund
