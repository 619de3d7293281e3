# make deb: a package for this machine's Debian release, in $(BUILD).

MAINTAINER ?= Unofficial build <root@localhost>

.PHONY: deb
deb: all $(MANUALS) $(COMPLETIONS)
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb/debian/kabicheck PREFIX=/usr
	scripts/write-deb $(BUILD)/deb $(VERSION) $(LLVM_MAJOR) "$(MAINTAINER)"
	mv $(BUILD)/deb/*.deb $(BUILD)
	rm -rf $(BUILD)/deb

# make dist: the archive and the wheel, which bring their own clang and libraries.
.PHONY: dist
dist:
	@scripts/dist/build $(BUILD) $(VERSION)
