.PHONY: fit-features
fit-features: $(BUILD)/bin/penconv $(BUILD)/bin/sigparam
	$(WITH_TOOLS) scripts/fit/features.sh >$(BUILD)/feature_weights.h
	clang-format --style=file:.clang-format $(BUILD)/feature_weights.h >common/verify/feature_weights.h
