/* A large stack, for recursion that goes as deep as the input's limits allow.
 */
#pragma once

typedef void *DeepWork(void *data);

/* Gives what `work` gives. Its stack does not depend on `ulimit -s`. */
void *call_on_deep_stack(DeepWork *work, void *data);
