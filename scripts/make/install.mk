# The programs find their helpers and headers relative to themselves, so the prefix can move.

COMPLETIONS = $(BUILD)/share/bash-completion/completions/kabicheck $(BUILD)/share/zsh/site-functions/_kabicheck
CMAKE_PACKAGE = $(patsubst src/cmake/%,$(BUILD)/share/cmake/kabicheck/%,$(wildcard src/cmake/*.cmake))
all: $(CMAKE_PACKAGE)
test-programs: $(COMPLETIONS)

$(COMPLETIONS): scripts/write-completions $(BUILD)/kabicheck
	@mkdir -p $(@D)
	scripts/write-completions $(if $(findstring /zsh/,$@),zsh,bash) $(BUILD)/kabicheck >$@

$(BUILD)/share/cmake/kabicheck/%: src/cmake/%
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/' $< >$@

TARGET_ROOT = $(DESTDIR)$(PREFIX)
SHARED_FILES = $(patsubst $(BUILD)/%,%,$(DATA) $(COMPLETIONS) $(CMAKE_PACKAGE))
manual_path = share/man/man$(subst .,,$(suffix $(1)))/$(notdir $(1))
INSTALLED = bin/kabicheck bin/kabicheck-probe libexec/kabicheck/kabicheck-reader libexec/kabicheck/skip-bodies.so \
	$(SHARED_FILES) $(foreach page,$(MANUALS),$(call manual_path,$(page)))

.PHONY: install uninstall
install: all $(MANUALS) $(COMPLETIONS)
	install -D -t "$(TARGET_ROOT)/bin" $(BUILD)/kabicheck $(BUILD)/kabicheck-probe
	install -D -t "$(TARGET_ROOT)/libexec/kabicheck" $(READER) $(PLUGIN)
	@for file in $(SHARED_FILES); do install -D -m 644 $(BUILD)/$$file "$(TARGET_ROOT)/$$file" || exit; done
	@$(foreach page,$(MANUALS),install -D -m 644 $(page) "$(TARGET_ROOT)/$(call manual_path,$(page))" &&) true

# Only our own files go, and then those of our own folders that are empty.
uninstall:
	@for file in $(INSTALLED); do rm -f "$(TARGET_ROOT)/$$file" || exit; done
	@for folder in libexec/kabicheck share/kabicheck share/cmake/kabicheck; do \
		[ ! -d "$(TARGET_ROOT)/$$folder" ] || find "$(TARGET_ROOT)/$$folder" -type d -empty -delete || exit; done
