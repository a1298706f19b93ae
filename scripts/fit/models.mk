# The compiler does not list the files that PP_EMBED builds in.
$(BUILD)/obj/common/ink/model.o: common/ink/default.model
$(BUILD)/obj/common/read/model.o: common/read/default.model
