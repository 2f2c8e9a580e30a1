# A thin front to the CMake presets. docs/development.md lists the targets.

JOBS ?= $(shell nproc 2>/dev/null || echo 2)
# The size of `make soak`: impacts for each law, scenes in time, and the first seed.
IMPACTS ?= 100000
SCENES ?= 5000
SEED ?= 0
SOURCES = $(shell find bench c cli examples frontend include python src tests -name '*.[ch]pp' -o -name '*.[ch]')
PYTHON_SOURCES = bench examples python scripts site tests
WEB_SOURCES = js lab tests/released/*/programs/*.js eslint.config.mjs
VENV = build/venv
NODE_MODULES = node_modules/.package-lock.json
PYTHON = PYTHONPATH=$(CURDIR)/build/python/package $(VENV)/bin/python
CONFIGURE = cmake --preset test -DCAROM_BUILD_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/$(VENV)/bin/python $(UNITY)
# Debian's emscripten does not find its own modules under another Node.
EMSCRIPTEN = NODE_PATH=/usr/share/nodejs
# A first build is soonest done in groups of files. After that, the build folder keeps its own choice.
UNITY = $(if $(wildcard build/CMakeCache.txt),,-DCAROM_UNITY_BUILD=ON)

.PHONY: all run npm lab lab-page site check test bench validation format lint sanitize threads fuzz soak wasm portability clean

all:
	cmake --preset release
	cmake --build --preset release -j $(JOBS)

run:
	@scripts/setup build
	$(MAKE) all
	build/bin/carom run break-on-a-table --until 3 --output build/break.svg
	@echo "The picture is build/break.svg. A browser plays it."

$(VENV)/installed: requirements-dev.txt
	@scripts/setup test
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@

$(NODE_MODULES): package-lock.json
	@scripts/setup lab
	npm ci --silent

npm: $(NODE_MODULES)
	@scripts/setup build test wasm
	$(EMSCRIPTEN) emcmake cmake --preset wasm
	$(EMSCRIPTEN) cmake --build --preset wasm -j $(JOBS)
	rm -rf js/dist
	npm run --silent --workspace js compile
	cp build/wasm/bin/carom.js js/dist/loader.js
	cp build/wasm/bin/carom.wasm js/dist
	cmake --install build/wasm --component npm --prefix js/dist > /dev/null
	npm pack --silent --workspace js --pack-destination build

lab-page: npm
	cd lab && npx vite build

lab: lab-page
	cd lab && npx vite preview

site: $(VENV)/installed lab-page
	@scripts/setup site
	$(VENV)/bin/python site/build.py

check:
	@scripts/setup build test
	cmake --preset test $(UNITY)
	cmake --build --preset test -j $(JOBS) --target carom_tests
	CAROM_TEST_SEEDS=0.1 ctest --preset test -j $(JOBS) -L library $(if $(ONLY),-R '$(ONLY)')

test: $(VENV)/installed site
	@scripts/setup build test browser
	$(CONFIGURE)
	cmake --build --preset test -j $(JOBS)
	ctest --preset test -j $(JOBS)
	$(PYTHON) -m pytest
	node --test js/tests/*.test.js
	cd lab && npx playwright test

bench: $(VENV)/installed
	@scripts/setup build test bench
	$(CONFIGURE)
	cmake --build --preset test -j $(JOBS) --target carom_bench carom_cli carom_python
	$(if $(filter python lab growth,$(ONLY)),,OPENBLAS_NUM_THREADS=1 build/bin/carom_bench $(ONLY))
	$(if $(filter-out python,$(ONLY)),,OPENBLAS_NUM_THREADS=1 $(PYTHON) bench/python.py build/bin/carom)
	$(if $(filter-out growth,$(ONLY)),,$(PYTHON) bench/growth.py build/bin/carom)
	$(if $(filter-out lab,$(ONLY)),,scripts/setup browser && $(MAKE) lab-page && node lab/bench.js)

validation: $(VENV)/installed
	$(if $(DATA),,$(error Name the folder of measurements, as in: make validation DATA=FOLDER))
	@scripts/setup build test
	$(CONFIGURE)
	cmake --build --preset test -j $(JOBS) --target carom_python
	$(PYTHON) bench/validation.py "$(DATA)" docs

format: $(VENV)/installed $(NODE_MODULES)
	@scripts/setup lint
	@clang-format-19 -i $(SOURCES)
	@$(PYTHON) -m ruff format --no-cache $(PYTHON_SOURCES)
	@npx prettier --log-level warn --write $(WEB_SOURCES)

lint: $(VENV)/installed $(NODE_MODULES)
	@scripts/setup build test bench lint
	@clang-format-19 --dry-run --Werror $(SOURCES)
	$(PYTHON) -m ruff format --no-cache --check $(PYTHON_SOURCES)
	$(PYTHON) -m ruff check --no-cache $(PYTHON_SOURCES)
	$(VENV)/bin/mypy
	npm run --silent --workspace js compile
	npx prettier --check $(WEB_SOURCES) && npx eslint $(WEB_SOURCES) && npx tsc --project lab
	cmake --preset test $(UNITY)
	JOBS=$(JOBS) scripts/lint

sanitize:
	@scripts/setup build test
	cmake --preset sanitize
	cmake --build --preset sanitize -j $(JOBS)
	ctest --preset sanitize -j $(JOBS) $(if $(SKIP),--exclude-regex '$(SKIP)')

threads:
	@scripts/setup build test
	cmake --preset threads
	cmake --build --preset threads -j $(JOBS)
	TSAN_OPTIONS=halt_on_error=1 build/threads/bin/carom_thread_tests

fuzz:
	@scripts/setup build test fuzz
	cmake --preset test $(UNITY)
	cmake --build --preset test -j $(JOBS) --target carom_cli
	cmake --preset fuzz
	cmake --build --preset fuzz -j $(JOBS)
	JOBS=$(JOBS) scripts/fuzz $(ONLY)

soak:
	@scripts/setup build test
	cmake --preset test $(UNITY)
	cmake --build --preset test -j $(JOBS) --target carom_soak
	rm -rf build/soak
	build/bin/carom_soak build/soak $(JOBS) $(IMPACTS) $(SCENES) $(SEED) $(ONLY)

# The core must compile for the browser, and give there the bits that it gives here.
wasm: lab-page
	cmake --preset test $(UNITY)
	cmake --build --preset test -j $(JOBS) --target carom_fingerprint
	build/bin/carom_fingerprint > build/fingerprint.txt
	CAROM_NO_SIMD=1 build/bin/carom_fingerprint | diff build/fingerprint.txt -
	CAROM_NO_AVX512=1 build/bin/carom_fingerprint | diff build/fingerprint.txt -
	node build/wasm/bin/carom_fingerprint.js | diff build/fingerprint.txt -

portability: $(VENV)/installed
	@scripts/setup build test cross
	JOBS=$(JOBS) scripts/portability $(ONLY)

clean:
	rm -rf build
