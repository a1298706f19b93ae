#include "base/unit.h"

#include "base/memory.h"
#include "match/alignment.h"
#include "match/guide.h"

enum { MOST_POINTS = 200, SMALL = 7, FINE = 48 };

typedef struct {
    double values[2 * MOST_POINTS];
    pp_sequence sequence;
} shape;

static pp_error error;
static uint64_t seed = 3;

typedef enum { JAGGED, LATTICE, STRAIGHT, SMOOTH, STYLES } style;

/* On the lattice there are repeated points, right angles and reversals. */
static const pp_sequence *draw(shape *curve, size_t length, style kind)
{
    double x = 0, y = 0, heading = 0, turn = 0, speed = 1;
    for (size_t i = 0; i < length; i++) {
        double one = unit_random(&seed), other = unit_random(&seed);
        heading += turn = 0.8 * turn + 0.5 * (one - 0.5);
        speed = 0.7 * speed + 0.6 * other;
        const double steps[STYLES][2] = {{one - 0.4, other - 0.5},
                                         {floor(3 * one) - 1, floor(1.5 * other)},
                                         {floor(4 * one), floor(4 * one)},
                                         {speed * cos(heading), speed * sin(heading)}};
        curve->values[i] = x += steps[kind][0];
        curve->values[length + i] = y += steps[kind][1];
    }
    curve->sequence = (pp_sequence){length, 2, curve->values, NULL};
    return &curve->sequence;
}

/* Equation 4.1, straight from the points. */
static double step_cost(const pp_sequence *a, const pp_sequence *b, pp_link from, pp_link to)
{
    double cost = 0;
    for (size_t channel = 0; channel < 2; channel++) {
        const double *x = a->values + channel * a->length, *y = b->values + channel * b->length;
        double change =
            pp_value_at(x, to.a) - pp_value_at(x, from.a) - pp_value_at(y, to.b) + pp_value_at(y, from.b);
        cost += change * change;
    }
    return cost;
}

static pp_link on_edge(int row, int column, int side, int place)
{
    double part = (double)place / FINE;
    return (pp_link){row + (side == PP_ALONG_A ? part : 0), column + (side == PP_ALONG_B ? part : 0)};
}

/* The best path that crosses the edges at multiples of 1 / FINE, with one step in each cell. */
static double brute_force(const pp_sequence *a, const pp_sequence *b)
{
    enum { PLACES = FINE + 1, ALL = PP_SIDES * PLACES };
    static double best[SMALL][SMALL][ALL];
    for (int i = 0; i < SMALL * SMALL * ALL; i++)
        best[i / ALL / SMALL][i / ALL % SMALL][i % ALL] = i ? INFINITY : 0;
    int rows = (int)a->length - 1, columns = (int)b->length - 1;
    for (int cell = 0; cell < rows * columns; cell++) {
        int row = cell / columns, column = cell % columns;
        for (int out = 0; out < ALL; out++) {
            int side = out / PLACES, next_row = row + side, next_column = column + !side;
            pp_link to = on_edge(next_row, next_column, side, out % PLACES);
            double *total = &best[next_row][next_column][out];
            for (int in = 0; in < ALL; in++) {
                pp_link from = on_edge(row, column, in / PLACES, in % PLACES);
                if (to.a >= from.a && to.b >= from.b)
                    *total = fmin(*total, best[row][column][in] + step_cost(a, b, from, to));
            }
        }
    }
    return best[rows - 1][columns][FINE];
}

/* Also checks that the path runs forwards from corner to corner, and costs what the distance says. */
static double distance_of(const pp_sequence *a, const pp_sequence *b, pp_matching how)
{
    double distance, sum = 0;
    pp_path path = {0};
    require(pp_match(a, b, &how, &distance, &path, &error));
    const pp_link *end = &path.links[path.count - 1];
    require(path.links->a == 0 && path.links->b == 0);
    require(end->a + 1 == (double)a->length && end->b + 1 == (double)b->length);
    for (const pp_link *link = path.links; link < end; link++) {
        require(link[1].a >= link->a && link[1].a <= floor(link->a + 1e-6) + 1 + 1e-6);
        require(link[1].b >= link->b && link[1].b <= floor(link->b + 1e-6) + 1 + 1e-6);
        sum += step_cost(a, b, *link, link[1]);
    }
    assert_near(sum, distance, 1e-5 * distance + 1e-9);
    pp_path_free(&path);
    return distance;
}

static const pp_matching guided = {.method = PP_CDPM}, exhaustive = {.method = PP_CDPM, .exhaustive = true};

static void a_fine_search_comes_close_but_never_below(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 120; trial++) {
        shape one, other;
        const pp_sequence *a = draw(&one, 2 + trial % (SMALL - 1), trial % STYLES);
        const pp_sequence *b = draw(&other, 2 + trial / 7 % (SMALL - 1), trial % STYLES);
        double found = distance_of(a, b, exhaustive), fine = brute_force(a, b), energy = 0;
        for (size_t i = 1; i < SMALL; i++) {
            double at = (double)i;
            energy += i < a->length ? step_cost(a, b, (pp_link){at - 1, 0}, (pp_link){at, 0}) : 0;
            energy += i < b->length ? step_cost(a, b, (pp_link){0, at - 1}, (pp_link){0, at}) : 0;
        }
        require(found <= fine + 1e-8);
        assert_near(found, fine, energy / (FINE * FINE) + 1e-9);
        assert_near(distance_of(a, b, guided), found, 1e-6 * found + 1e-9);
    }
}

static void it_is_symmetric_and_never_worse_than_dpm(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 80; trial++) {
        shape one, other;
        const pp_sequence *a = draw(&one, 1 + trial % 67, trial % STYLES);
        const pp_sequence *b = draw(&other, 60 - trial / 2, trial % STYLES);
        pp_matching how = {PP_CDPM, .band = trial % 3 ? 0 : 0.5 + (double)(trial % 5), .exhaustive = true};
        double found = distance_of(a, b, how);
        assert_near(distance_of(b, a, how), found, 1e-6 * found + 1e-9);
        how.exhaustive = false;
        assert_near(distance_of(a, b, how), found, 1e-3 * found + 1e-9);
        assert_near(distance_of(a, a, how), 0, 0);
        how.method = PP_DPM;
        require(found <= distance_of(a, b, how) * (1 + 1e-5) + 1e-9);
    }
}

static void the_sampling_of_a_line_does_not_matter(void **state)
{
    (void)state;
    pp_sequence a = {3, 2, (double[]){0, 5, 9, 0, 5, 9}, NULL};
    pp_sequence b = {6, 2, (double[]){1, 2, 2, 4.5, 8, 10, 0, 1, 1, 3.5, 7, 9}, NULL};
    assert_near(distance_of(&a, &b, guided), 0, 1e-9);
    require(distance_of(&a, &b, (pp_matching){.method = PP_DPM}) > 1);
}

/* A damaged template can hold such values. They leave a diagonal with no parabola at all. */
static void an_overflowing_cost_is_an_error(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 40; trial++) {
        shape one, other;
        const pp_sequence *a = draw(&one, 20, trial % STYLES), *b = draw(&other, 30, trial % STYLES);
        one.values[trial] = 1e300;
        pp_matching how = {PP_CDPM, .exhaustive = trial % 3 == 0};
        pp_path path = {0};
        double distance;
        require(!pp_match(a, b, &how, &distance, &path, &error));
        require(strstr(error.message, "not a finite number"));
        pp_path_free(&path);
    }
}

typedef struct {
    const pp_grid *grid;
    int visits;
    double sum;
} tour;

/* Follows the middle of each diagonal, two rows wide. */
static bool add_forecast(void *context, int diagonal, const pp_forecast *next, pp_rows *live,
                         pp_error *unused)
{
    (void)unused;
    tour *seen = context;
    require(diagonal == seen->visits++);
    int row = (diagonal + 1) * seen->grid->rows / (seen->grid->diagonals + 1);
    row = PP_CLAMP(row, seen->grid->low[diagonal + 1], seen->grid->high[diagonal + 1]);
    *live = (pp_rows){row, PP_MIN(row + 1, live->high)};
    if (next)
        seen->sum += *pp_forecast_at(next, PP_ALONG_A, 1, row);
    return true;
}

static void the_forecast_is_the_same_in_little_memory(void **state)
{
    (void)state;
    shape one, other;
    pp_grid grid;
    require(pp_grid_of(&grid, draw(&one, 150, SMOOTH), draw(&other, 97, SMOOTH), &guided, &error));
    tour whole = {.grid = &grid}, halved = {.grid = &grid};
    require(pp_guide(&grid, 1 << 20, add_forecast, &whole, &error));
    require(pp_guide(&grid, 100, add_forecast, &halved, &error));
    require(halved.visits == grid.diagonals && whole.sum > 0 && whole.sum < 1e9);
    assert_near(halved.sum, whole.sum, 0);
    pp_grid_free(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fine_search_comes_close_but_never_below),
        cmocka_unit_test(it_is_symmetric_and_never_worse_than_dpm),
        cmocka_unit_test(the_sampling_of_a_line_does_not_matter),
        cmocka_unit_test(an_overflowing_cost_is_an_error),
        cmocka_unit_test(the_forecast_is_the_same_in_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
