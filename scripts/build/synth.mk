# The painting loops meet no NaN. Told so, the compiler clamps in one instruction and fuses multiply-adds.
$(call objects,common/synth/body.c common/synth/camera.c): \
	PP_CFLAGS += -ffinite-math-only -fno-signed-zeros -ffp-contract=fast
