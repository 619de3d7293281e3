# --explain has the manual's text built in.
$(BUILD)/obj/cli/rules.c.o: man/kabicheck-rules.7.md
