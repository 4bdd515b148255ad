/* Checking what every pass may assume of a lane graph. */
#ifndef TINSEL_COMPILER_GRAPH_VERIFY_H
#define TINSEL_COMPILER_GRAPH_VERIFY_H

#include "compiler/graph/graph.h"

/* What is wrong with it, or NULL. */
const char *graph_verify(const Graph *graph);

#endif
