# The programs find their helpers and headers relative to themselves, so the prefix can move.

manual_path = share/man/man$(subst .,,$(suffix $(1)))/$(notdir $(1))

.PHONY: install
install: all $(MANUALS)
	install -D -t "$(DESTDIR)$(PREFIX)/bin" $(BUILD)/kabicheck $(BUILD)/kabicheck-probe
	install -D $(READER) "$(DESTDIR)$(PREFIX)/libexec/kabicheck/kabicheck-reader"
	for file in $(patsubst $(BUILD)/%,%,$(DATA)); do install -D -m 644 $(BUILD)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done
	$(foreach page,$(MANUALS),install -D -m 644 $(page) "$(DESTDIR)$(PREFIX)/$(call manual_path,$(page))" &&) true
