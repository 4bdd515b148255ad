/* Counting an emitter's TCG ops against the compiler's bound. */
#include "qemu/osdep.h"
#include "tinsel/bound.h"
#include "tinsel/internal.h"

#ifdef CONFIG_DEBUG_TCG
void tinsel_check_bound(const TinselBound *bound)
{
    /* Each pending store is one op that is still to be placed. */
    const int ops = tcg_ctx->nb_ops - bound->first_op +
                    (int)tinsel_emitter->pending_count -
                    tinsel_emitter->unbounded_ops;

    /* The ops that serve a plugin are not the emitter's. */
    if (ops > bound->most_ops && !tinsel_is_watched() &&
        g_getenv("TINSEL_VERIFY")) {
        g_error("%s made %d TCG ops, and its bound is %d", bound->emitter, ops,
                bound->most_ops);
    }
}
#endif
