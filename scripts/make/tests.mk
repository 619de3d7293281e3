# What the tests run, and the checks of the source.

C_SOURCES = $(shell find src -name '*.c')
CXX_SOURCES = $(shell find src -name '*.cpp')
C_FILES = $(C_SOURCES) $(wildcard tests/fuzz/*.c tests/probe/*.c tests/threads/*.c tests/unit/*.c)
FORMATTED = $(C_FILES) $(CXX_SOURCES) $(filter-out src/builtin/%,$(shell find src -name '*.h' -o -name '*.hpp'))
SHELL_FILES = $(shell grep -lsE '^.!.*(bash|bats|/sh)' .ci/run scripts/* scripts/*/* tests/* tests/*/*) $(wildcard tests/*.bash)
PYTHON_SOURCES = $(shell grep -lsE '^.!.*python' scripts/*) $(wildcard scripts/*.py scripts/*/*.py)
TIDIED = $(patsubst %,$(BUILD)/tidy/%.done,$(C_FILES) $(CXX_SOURCES))

.PHONY: test-programs test-sanitized test-threads format check-format lint check-types
UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
test-programs: all $(MANUALS) $(UNIT_TESTS)

$(BUILD)/unit/%: tests/unit/%.c $(call objects,$(CORE))
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(CFLAGS) -c -o $@.o $<
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $@.o $(filter %.o,$^) $(LIBS)

# TESTS names some test files; by default all run.
SANITIZE = -O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
test-sanitized:
	@$(MAKE) --no-print-directory -s -j$$(nproc) BUILD=$(BUILD)-sanitize CFLAGS='$(SANITIZE)' CXXFLAGS='$(SANITIZE)' test-programs
	KABICHECK_SANITIZED=1 ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 scripts/run-tests $(BUILD)-sanitize $(TESTS)

# Only kabicheck itself has threads, so its helpers are those of the ordinary build.
THREADS = $(BUILD)-threads
WRAPPED = g_mutex_lock g_mutex_unlock g_cond_wait g_cond_wait_until g_once_init_enter g_once_init_leave
test-threads: all
	@mkdir -p $(THREADS) && cp -a $(addprefix $(BUILD)/,libexec share kabicheck-probe) $(THREADS)
	$(CC) $(C_OPTIONS) -c -o $(THREADS)/glib_locks.o tests/threads/glib_locks.c
	@$(MAKE) --no-print-directory -s -j$$(nproc) BUILD=$(THREADS) CFLAGS='-O1 -g1 -fsanitize=thread' \
		LDFLAGS='$(THREADS)/glib_locks.o $(patsubst %,-Xlinker --wrap=%,$(WRAPPED))' $(THREADS)/kabicheck
	KABICHECK_SANITIZED=1 G_SLICE=always-malloc TSAN_OPTIONS=exitcode=99 scripts/run-tests $(THREADS) \
		$(or $(TESTS),tests/project.bats tests/cache.bats tests/changed.bats)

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
	printf '%s\n' $(C_SOURCES) | xargs -P "$$(nproc)" -n 20 $(CC) $(C_OPTIONS) -Werror -fsyntax-only
	printf '%s\n' $(CXX_SOURCES) | xargs -P "$$(nproc)" -n 1 $(CXX) $(CXX_OPTIONS) -Werror -fsyntax-only
	$(if $(PYTHON_SOURCES),mypy --strict --scripts-are-modules --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES))
