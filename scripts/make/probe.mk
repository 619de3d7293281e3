# The runner is copied alone to GPU nodes, so it carries GLib and jansson within it, and needs only the C library.
RUNNER_PACKAGES = glib-2.0 jansson
RUNNER_ARCHIVES = $(filter-out -lm -ldl -lrt -lpthread -pthread,$(shell pkg-config --static --libs $(RUNNER_PACKAGES)))
RUNNER_STATIC = -Wl,-Bstatic $(RUNNER_ARCHIVES) -Wl,-Bdynamic -Wl,--as-needed -lm -ldl -pthread
# Some systems have no static GLib, or have it in a package of its own.
has_archive = $(wildcard $(shell pkg-config --variable=libdir $(1))/lib$(1).a)
RUNNER_SHARED = $(warning there is no static GLib or jansson here, so kabicheck-probe needs them where it runs)$(LIBS) -ldl
RUNNER_LIBS = $(if $(and $(call has_archive,glib-2.0),$(call has_archive,jansson)),$(RUNNER_STATIC),$(RUNNER_SHARED))

$(BUILD)/kabicheck-probe: $(call objects,probe/runner $(COMMON)) $(BUILD)/obj/probe/bundle.c.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(RUNNER_LIBS)

# Needs an NVIDIA GPU and the CUDA toolkit.
.PHONY: test-gpu
test-gpu: all
	KABICHECK_BUILD=$(abspath $(BUILD)) tests/probe/gpu.py
