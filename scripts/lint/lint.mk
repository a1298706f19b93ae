C_FILES := $(shell find common tools scripts -name '*.[ch]')
PYTHON_FILES := $(shell find scripts -name '*.py')
SHELL_FILES := $(shell grep -rlE '^.!/(usr/)?bin/(env )?(sh|bash|bats)$$|^. shellcheck shell=' scripts testdata .ci)
TIDIED := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint format

$(BUILD)/tidy/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@$(CC) $(PP_CPPFLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang-tidy --quiet $< -- $(PP_CPPFLAGS) -std=c11 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

lint: $(call only,$(TIDIED))
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
	mandoc -Tlint -Wwarning $(wildcard man/*.[157])
	$(if $(PYTHON_FILES),flake8 $(PYTHON_FILES))
	$(if $(PYTHON_FILES),mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy $(PYTHON_FILES))

format:
	@clang-format -i $(C_FILES)

-include $(wildcard $(TIDIED:.ok=.d))
