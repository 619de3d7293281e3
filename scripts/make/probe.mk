# The runner reads the bundles that kabicheck writes.
$(BUILD)/kabicheck-probe: $(BUILD)/obj/probe/bundle.c.o

# Needs an NVIDIA GPU and the CUDA toolkit.
.PHONY: test-gpu
test-gpu: all
	KABICHECK_BUILD=$(abspath $(BUILD)) tests/probe/gpu.py
