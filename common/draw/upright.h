/* Finds which way is up in handwriting that runs from left to right, from how the pen moved. */
#ifndef PP_DRAW_UPRIGHT_H
#define PP_DRAW_UPRIGHT_H

#include "draw/layer.h"

/* The clockwise turn, in degrees, that sets the layer's ink upright; 0 where there is too little to tell. */
bool pp_upright_rotation(const pp_layer *layer, double *degrees, pp_error *error);

#endif
