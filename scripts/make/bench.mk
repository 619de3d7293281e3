.PHONY: bench
bench: all
	@scripts/install-packages bench
	scripts/bench $(BUILD)
