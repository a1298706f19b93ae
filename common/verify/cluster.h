/* A writer's references as a cluster of global features (Rohlik, section 5.2.1, with the local weights of
 * section 5.2.4). The method "cluster" decides by it alone. */
#ifndef PP_VERIFY_CLUSTER_H
#define PP_VERIFY_CLUSTER_H

#include "curve/features.h"
#include "verify/profile.h"

typedef struct {
    const pp_enrolment *enrolment;
    double *patterns; /* PP_FEATURES for each reference */
    pp_profile profiles[PP_FEATURES];
    double weights[PP_FEATURES]; /* 0 where the pen lacks a sensor */
    double critical;             /* the critical cluster coefficient */
} pp_cluster;

/* Writes the references' features to the section of that name. */
bool pp_cluster_enrol(const pp_enrolment *enrolment, pp_container *sections, const char *name,
                      pp_error *error);

/* Local weights favour the features that this writer repeats well. The caller frees `patterns`, whatever the
 * result. */
bool pp_cluster_load(pp_cluster *cluster, const pp_container *sections, const char *name,
                     const pp_enrolment *enrolment, bool local_weights, pp_error *error);

/* A constant string that says why the features cannot be compared with the cluster's, or NULL. */
const char *pp_cluster_unusable(const pp_cluster *cluster, const pp_features *features);

/* The weighted mean distance from the cluster's centre, in the spreads that the weights stand for. */
double pp_cluster_offset(const pp_cluster *cluster, const pp_features *features);

#endif
