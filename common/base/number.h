/* Decimal numbers in text. Both directions are exact, and fast for the short numbers that streams hold. */
#ifndef PP_BASE_NUMBER_H
#define PP_BASE_NUMBER_H

#include <stdbool.h>

#define PP_PI 3.14159265358979323846

enum { PP_NUMBER_SIZE = 32 };

/* Reads a finite decimal number or "nan" at `text`. Returns where it ends, or NULL if there is none. */
const char *pp_scan_number(const char *text, double *value);

/* The same for a string that holds one number and nothing else. */
bool pp_parse_number(const char *text, double *value);

/* Writes at most PP_NUMBER_SIZE bytes, unterminated, and returns their end. Infinities become "nan". */
char *pp_print_number(char *text, double value);

/* Printing loses nothing, so whoever computes a value rounds it to the digits that mean something. */
double pp_round(double value, int decimals);
double pp_round_significant(double value, int digits);

#endif
