/* One line for each verification method: PP_METHOD(name) stands for `const pp_method pp_name_method`.
 * The first is the default for records that no other claims. */
PP_METHOD(dynamics)
PP_METHOD(shape)
PP_METHOD(curvature)
PP_METHOD(inertial)
PP_METHOD(cluster)
PP_METHOD(art2)
PP_METHOD(mlp)
PP_METHOD(munich)
