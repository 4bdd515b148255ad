/* Checking what every pass may assume of a lane graph. */
#pragma once

#include "compiler/graph/graph.h"

/* What is wrong with it, or NULL. */
const char *graph_verify(const Graph *graph);
