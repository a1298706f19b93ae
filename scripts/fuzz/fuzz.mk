# `make fuzz` runs each common/*/*_fuzz.c for FUZZ_SECONDS under ASan and UBSan; ONLY picks by name.
# Corpora, logs and any failing inputs stay in $(BUILD)/fuzz.
FUZZ_SECONDS ?= 600
FUZZERS := $(call only,$(patsubst common/%.c,%,$(wildcard common/*/*_fuzz.c)))

.PHONY: fuzz fuzzers

$(BUILD)/fuzzer/%: $(BUILD)/obj/common/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

fuzzers:
	scripts/need clang libclang-rt-dev
	$(MAKE) $(FUZZERS:%=$(BUILD)/fuzz/fuzzer/%) BUILD=$(BUILD)/fuzz CC=clang CI= CFLAGS='-O1 -g1 -fno-openmp -w' \
		SANITIZE='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

fuzz: all fuzzers
	@set -e; for fuzzer in $(FUZZERS); do \
		$(WITH_TOOLS) scripts/fuzz/run $(BUILD)/fuzz/fuzzer/$$fuzzer $(BUILD)/fuzz $(FUZZ_SECONDS); done
