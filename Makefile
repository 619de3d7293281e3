# make            build into $(BUILD); installs nothing
# make demo       install the packages, build, and show a mismatch
# make test       install the packages, build, and run the tests
# make install    into $(DESTDIR)$(PREFIX); make uninstall removes it
# make deb        a Debian package, in $(BUILD)
# make dist       an archive and a wheel that need no LLVM, in $(BUILD); takes micromamba, mamba or conda
# make fuzz       see scripts/make/fuzz.mk

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wshadow $(WERROR)

sources = $(wildcard $(foreach folder,$(1),src/$(folder)/*.c src/$(folder)/*.cpp))
objects = $(patsubst src/%,$(BUILD)/obj/%.o,$(call sources,$(1)))

VERSION := $(shell sed -n 's/.*KABICHECK_VERSION "\(.*\)"/\1/p' src/base/base.h)
COMMON = base text model model/*
CORE = $(COMMON) settings project project/* plan follow link link/* jobs side side/* side/*/* compare policy explain fix report probe check
PACKAGES = glib-2.0 jansson yaml-0.1 liblz4

ifeq ($(filter-out demo test dist clean uninstall,$(or $(MAKECMDGOALS),all)),)
else
# A build folder keeps its LLVM until LLVM_CONFIG names another, so that `sudo make install` builds nothing anew.
LLVM_KEPT := $(if $(wildcard $(BUILD)/llvm-bindir),$(wildcard $(file <$(BUILD)/llvm-bindir)/llvm-config))
override LLVM_CONFIG := $(shell scripts/find-llvm $(or $(LLVM_CONFIG),$(LLVM_KEPT)))
ifeq ($(LLVM_CONFIG),)
$(error no usable LLVM; on Debian and Ubuntu, scripts/install-packages build installs one)
else ifneq ($(shell pkg-config --exists $(PACKAGES) && echo found),found)
$(error GLib, jansson, libyaml, LZ4 or pkg-config is missing; on Debian and Ubuntu, scripts/install-packages build installs them)
endif
LLVM_BINDIR := $(shell $(LLVM_CONFIG) --bindir)
LLVM_LIBDIR := $(shell $(LLVM_CONFIG) --libdir)
LLVM_MAJOR := $(firstword $(subst ., ,$(shell $(LLVM_CONFIG) --version)))
# See src/base/own_clang.h.
OWN_CLANG = $(LLVM_BINDIR)/clang
OWN_CLANG_RESOURCES = $(LLVM_LIBDIR)/clang/$(LLVM_MAJOR)
INCLUDES := -Isrc -D_GNU_SOURCE -DKABICHECK_LLVM_MAJOR=$(LLVM_MAJOR) \
	-DKABICHECK_CLANG='"$(OWN_CLANG)"' -DKABICHECK_CLANG_RESOURCES='"$(OWN_CLANG_RESOURCES)"' \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES))) -isystem $(shell $(LLVM_CONFIG) --includedir)
LIBS := -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES))
LLVM_LIBS := -L$(LLVM_LIBDIR) -Wl,-rpath,$(LLVM_LIBDIR) -lclang $(shell $(LLVM_CONFIG) --libs)
# See src/reader/scan/libclang.cpp and src/plugin/skip_bodies.cpp.
ifneq ($(filter 19 20,$(LLVM_MAJOR)),)
LLVM_LIBS += $(firstword $(wildcard $(LLVM_LIBDIR)/libclang-cpp.so.$(LLVM_MAJOR)*))
PLUGIN = $(BUILD)/libexec/kabicheck/skip-bodies.so
endif
endif
C_OPTIONS = -std=gnu17 $(INCLUDES) $(WARNINGS) $(CPPFLAGS)
CXX_OPTIONS = -std=gnu++17 -fno-exceptions $(INCLUDES) $(WARNINGS) $(CPPFLAGS)

READER = $(BUILD)/libexec/kabicheck/kabicheck-reader
PROGRAMS = $(BUILD)/kabicheck $(READER) $(PLUGIN) $(BUILD)/kabicheck-probe
DATA = $(patsubst src/%,$(BUILD)/share/kabicheck/%,$(shell find src/builtin -type f)) \
	$(patsubst src/report/%,$(BUILD)/share/kabicheck/%,$(wildcard src/report/*.schema.json))
MANUALS = $(patsubst man/%.md,$(BUILD)/man/%,$(wildcard man/*.[0-9].md))

.DELETE_ON_ERROR:
.PHONY: all demo test clean always
all: $(PROGRAMS) $(DATA)

$(BUILD)/kabicheck: $(call objects,cli $(CORE))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(READER): $(call objects,reader reader/* follow $(COMMON))
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LLVM_LIBS)

# clang loads it, so it takes none of our CXXFLAGS, which may ask for a sanitizer.
$(BUILD)/obj/plugin/%.o: override CXXFLAGS = -O1 -fPIC -fno-rtti
$(BUILD)/libexec/kabicheck/skip-bodies.so: $(call objects,plugin)
	@mkdir -p $(@D)
	$(CXX) -shared -o $@ $^

# Written only when it changes, and then all is compiled again. The tests take their clang from it.
$(BUILD)/llvm-bindir: always
	@mkdir -p $(@D)
	@echo $(LLVM_BINDIR) | cmp -s - $@ || echo $(LLVM_BINDIR) >$@

$(BUILD)/obj/%.c.o: src/%.c $(BUILD)/llvm-bindir
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/%.cpp.o: src/%.cpp $(BUILD)/llvm-bindir
	@mkdir -p $(@D)
	$(CXX) $(CXX_OPTIONS) $(CXXFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/share/kabicheck/builtin/%: src/builtin/%
	@install -D -m 644 $< $@

$(BUILD)/share/kabicheck/%.json: src/report/%.json
	@install -D -m 644 $< $@

$(BUILD)/man/%: man/%.md
	@mkdir -p $(@D)
	lowdown -s -t man -o $@ $<

# The packages come first, so the build is a second run of make, which can then find them.
demo:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory -s -j$$(nproc) all
	$(BUILD)/kabicheck fixtures/demo/params.h; test $$? -eq 1

test:
	@scripts/install-packages build test
	@$(MAKE) --no-print-directory -s -j$$(nproc) test-programs
	@scripts/run-tests $(BUILD)

clean:
	rm -rf $(BUILD)

include $(wildcard scripts/make/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
