# --explain and SARIF have the manual's text built in.
$(BUILD)/obj/report/rules_manual.c.o: man/kabicheck-rules.7.md
