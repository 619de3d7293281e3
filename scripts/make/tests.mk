# What the tests run, and the checks of the source.

UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*_test.c))
C_FILES = $(wildcard src/*/*.c tests/unit/*.c)
FORMATTED = $(filter-out src/builtin/%,$(wildcard src/*/*.[ch] src/*/*.[ch]pp tests/unit/*.[ch]))
SHELL_FILES = $(shell grep -lsE '^.!.*(bash|bats|/sh)' .ci/run scripts/* tests/* tests/*/*) $(wildcard tests/*.bash)
PYTHON_SOURCES = $(shell grep -lsE '^.!.*python' scripts/*) $(wildcard scripts/*/*.py)
TIDIED = $(patsubst %,$(BUILD)/tidy/%.done,$(C_FILES) $(wildcard src/*/*.cpp))

.PHONY: test-programs format check-format lint check-types
test-programs: all $(UNIT_TESTS) $(MANUALS)

$(BUILD)/tests/%: tests/unit/%.c $(call objects,$(CORE))
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

format:
	clang-format-$(LLVM_MAJOR) -i $(FORMATTED)

check-format:
	clang-format-$(LLVM_MAJOR) --dry-run --Werror $(FORMATTED)

lint: $(TIDIED)
	shellcheck -x $(SHELL_FILES)

$(BUILD)/tidy/%.done: % .clang-tidy
	clang-tidy-$(LLVM_MAJOR) --quiet $< -- $(if $(filter %.cpp,$<),$(CXX_OPTIONS),$(C_OPTIONS)) \
		-Xclang -analyzer-config -Xclang mode=shallow,max-nodes=5000 2>/dev/null
	@install -D /dev/null $@

check-types:
	$(CC) $(C_OPTIONS) -Werror -fsyntax-only $(wildcard src/*/*.c)
	$(CXX) $(CXX_OPTIONS) -Werror -fsyntax-only $(wildcard src/*/*.cpp)
	$(if $(PYTHON_SOURCES),mypy --strict --scripts-are-modules --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES))
