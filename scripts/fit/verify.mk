.PHONY: fit-verify
fit-verify: all
	$(WITH_TOOLS) scripts/fit/verify.sh >$(BUILD)/dynamics_weights.h
	clang-format --style=file:.clang-format $(BUILD)/dynamics_weights.h >common/verify/dynamics_weights.h
