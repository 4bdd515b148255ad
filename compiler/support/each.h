/* The loops of lang/model/each.h. */
#pragma once

#include "lang/model/each.h"
