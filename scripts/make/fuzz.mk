# make fuzz FUZZER=binary FUZZ_SECONDS=60: runs one of tests/fuzz/*.c under libFuzzer, ASan and UBSan.
# Its corpus grows in build-fuzz, and an input that fails is left there. Mend the fault, and keep the input in
# tests/fuzz/damaged, which the tests replay. Leaks are not looked for: GLib leaks its table of interned strings on
# purpose whenever that grows.

FUZZER ?= binary
FUZZ_SECONDS ?= 60
FUZZ_CLANG = $(LLVM_BINDIR)/clang
FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz
fuzz: all
	$(MAKE) --no-print-directory BUILD=build-fuzz CC=$(FUZZ_CLANG) CXX=$(FUZZ_CLANG)++ CFLAGS='$(FUZZ_FLAGS)' \
		CXXFLAGS='$(FUZZ_FLAGS)' build-fuzz/fuzz/$(FUZZER)
	[ -d build-fuzz/corpus ] || tests/fuzz/write-seeds $(BUILD)/kabicheck $(FUZZ_CLANG) build-fuzz/corpus
	ASAN_OPTIONS=detect_leaks=0 G_DEBUG=fatal-criticals build-fuzz/fuzz/$(FUZZER) -max_total_time=$(FUZZ_SECONDS) -timeout=10 \
		-max_len=16384 -artifact_prefix=build-fuzz/ build-fuzz/corpus/$(FUZZER)

$(BUILD)/fuzz/%: tests/fuzz/%.c $(call objects,reader/read $(CORE))
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(CFLAGS) -c -o $@.o $<
	$(CXX) $(CXXFLAGS) -fsanitize=fuzzer -o $@ $@.o $(filter %.o,$^) $(LIBS) $(LLVM_LIBS)
