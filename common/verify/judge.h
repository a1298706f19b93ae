/* From scores to decisions, and what a template keeps of them (Rohlik, section 5.2.4). */
#ifndef PP_VERIFY_JUDGE_H
#define PP_VERIFY_JUDGE_H

#include "verify/template.h"

enum { PP_MAX_HISTORY = 20000, PP_MAX_LEARNED = 5 };

/* A copy's score, so that whoever reads only the score does not take it for genuine. */
#define PP_REPLAY_SCORE 999999.0

/* The share of skilled forgeries that each level aims to accept. */
extern const double pp_level_rates[PP_LEVELS];

typedef struct {
    double false_accepts; /* the share of skilled forgeries to accept, in (0, 1) */
    double evidence;      /* log odds of a forgery from another source, added to the score */
    bool allow_copies;
} pp_policy;

typedef struct {
    bool accepted;
    pp_score score;
    double threshold;
    char reason[160]; /* of a rejection other than by the score */
} pp_verdict;

/* Between and beyond the levels, thresholds are linear in the normal deviate of the rate. The deviate of a
 * score is that of the rate at which it would just be accepted, and compares across methods. */
double pp_threshold_at(const double thresholds[PP_LEVELS], double false_accepts);
double pp_score_deviate(const pp_score *score);

/* `score` is the record's for that writer, from pp_template_score(). */
bool pp_judge(pp_verdict *verdict, const pp_template *template, size_t writer, const pp_record *record,
              const pp_score *score, const pp_policy *policy, pp_error *error);

/* With a history, a copy of any remembered record is rejected like a copy of a reference. */
bool pp_has_history(const pp_template *template);
size_t pp_history_length(const pp_template *template);
bool pp_start_history(pp_template *template, pp_error *error);
bool pp_remember(pp_template *template, const pp_record *record, pp_error *error);

/* Makes the record a reference if the enrolled references alone accept it at the high level. What was learned
 * has no say in what is learned, so no run of forgeries can walk the template away. Only the last
 * PP_MAX_LEARNED stay, and never more than were enrolled. Not for a joint method. */
bool pp_learn(pp_template *template, const pp_record *record, bool *learned, pp_error *error);

#endif
