# What the tests run, and the checks of the source.

C_FILES = $(wildcard src/*/*.c tests/fuzz/*.c tests/probe/*.c)
FORMATTED = $(filter-out src/builtin/%,$(wildcard src/*/*.[ch] src/*/*.[ch]pp tests/fuzz/*.c tests/probe/*.c))
SHELL_FILES = $(shell grep -lsE '^.!.*(bash|bats|/sh)' .ci/run scripts/* tests/* tests/*/*) $(wildcard tests/*.bash)
PYTHON_SOURCES = $(shell grep -lsE '^.!.*python' scripts/*) $(wildcard scripts/*/*.py)
TIDIED = $(patsubst %,$(BUILD)/tidy/%.done,$(C_FILES) $(wildcard src/*/*.cpp))

.PHONY: test-programs test-sanitized format check-format lint check-types
test-programs: all $(MANUALS)

# TESTS names some test files; by default all run.
SANITIZE = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
test-sanitized:
	@$(MAKE) --no-print-directory -s -j$$(nproc) BUILD=$(BUILD)-sanitize CFLAGS='$(SANITIZE)' CXXFLAGS='$(SANITIZE)' test-programs
	KABICHECK_SANITIZED=1 ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 scripts/run-tests $(BUILD)-sanitize $(TESTS)

format:
	clang-format-$(LLVM_MAJOR) -i $(FORMATTED)

check-format:
	clang-format-$(LLVM_MAJOR) --dry-run --Werror $(FORMATTED)

lint: $(TIDIED)
	shellcheck -x $(SHELL_FILES)

$(BUILD)/tidy/tests/probe/%: C_OPTIONS += -D__HIP_PLATFORM_AMD__ -DMAJOR=5
$(BUILD)/tidy/%.done: % .clang-tidy
	clang-tidy-$(LLVM_MAJOR) --quiet $< -- $(if $(filter %.cpp,$<),$(CXX_OPTIONS),$(C_OPTIONS)) \
		-Xclang -analyzer-config -Xclang mode=shallow,max-nodes=5000 2>/dev/null
	@install -D /dev/null $@

check-types:
	$(CC) $(C_OPTIONS) -Werror -fsyntax-only $(wildcard src/*/*.c)
	$(CXX) $(CXX_OPTIONS) -Werror -fsyntax-only $(wildcard src/*/*.cpp)
	$(if $(PYTHON_SOURCES),mypy --strict --scripts-are-modules --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES))
