# The user scripts lie beside the tools that they call.
WRAPPERS := $(BUILD)/bin/penbatch $(BUILD)/bin/pencam

all: $(WRAPPERS)

$(WRAPPERS): $(BUILD)/bin/%: scripts/%
	@install -D $< $@
