.PHONY: test-camera

test-camera: $(BUILD)/bin/penscan $(BUILD)/bin/pentrack
	scripts/camera/boot $(BUILD)/camera $^
