# DPC++ is 3.4 GB, so its test is apart from the rest. It is taken from conda-forge unless icpx is on PATH.
DPCPP ?= $(BUILD)/dpcpp

.PHONY: test-sycl
test-sycl: all
	command -v icpx || test -x "$(DPCPP)/bin/icpx" || micromamba create -q -y -p "$(abspath $(DPCPP))" -c conda-forge dpcpp_linux-64
	PATH="$$PATH:$(abspath $(DPCPP))/bin" KABICHECK_BUILD="$(abspath $(BUILD))" bats --filter 'DPC' tests/sides.bats
