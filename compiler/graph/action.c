/* Each kind of action, taken apart in the same way. */
#include "compiler/graph/graph.h"

ActionParts action_parts(const Action *action)
{
    const GuestAction *guest = &action->guest;
    const FloatAction *floating = &action->floating;

    switch (action->kind) {
    case ACTION_SET:
        return (ActionParts){ "set", action->set.variable, true,
                              .nodes = { action->set.value } };
    case ACTION_WRITE:
        return (ActionParts){ "write", action->write.offset,
                              .target = action->write.area,
                              .data = { action->write.data } };
    case ACTION_WRITE_AT:
        return (ActionParts){ "write-at", .target = action->write_at.area,
                              .nodes = { action->write_at.offset },
                              .data = { action->write_at.data } };
    case ACTION_RESULT:
        return (ActionParts){ "result", action->result.operand,
                              .nodes = { action->result.value } };
    case ACTION_FLAG:
        return (ActionParts){ "flag", action->flag.operand,
                              .nodes = { action->flag.condition } };
    case ACTION_GUEST_READ:
        return (ActionParts){ "guest-read", guest->variable, true,
                              .nodes = { guest->address } };
    case ACTION_GUEST_LOAD:
        return (ActionParts){ "guest-load", .target = guest->area,
                              .nodes = { guest->address } };
    case ACTION_GUEST_STORE:
    case ACTION_GUEST_MASKED:
        return (ActionParts){ guest->mask.count ? "guest-masked"
                                                : "guest-store",
                              .nodes = { guest->address },
                              .data = { guest->data, guest->mask } };
    case ACTION_FLOAT:
        return (ActionParts){
            "float", floating->environment, .target = floating->result,
            .data = { floating->active, floating->arguments[0],
                      floating->arguments[1], floating->arguments[2],
                      floating->arguments[3] }
        };
    case ACTION_JUMP:
        return (ActionParts){ "jump", .nodes = { action->jump.condition,
                                                 action->jump.target } };
    case ACTION_CHECK:
        return (ActionParts){ "check", action->check.number,
                              .nodes = { action->check.argument } };
    case ACTION_ARGUMENT:
        return (ActionParts){ "argument", action->check.number,
                              .nodes = { action->check.argument } };
    case ACTION_RAISE:
        return (ActionParts){ "raise", .number = action->exception };
    case ACTION_ATOMIC:
        return (ActionParts){ "atomic", action->atomic.variable, true,
                              .nodes = { action->atomic.address,
                                         action->atomic.value },
                              .data = { action->atomic.expected } };
    case ACTION_FENCE:
        return (ActionParts){ "fence", .nodes = { action->fence_orders } };
    case ACTION_HELPER_GET:
        return (ActionParts){ "get", action->helper.variable, true,
                              .nodes = { action->helper.offset } };
    case ACTION_HELPER_PUT:
        return (ActionParts){ "put", .nodes = { action->helper.offset,
                                                action->helper.value } };
    }
    g_assert_not_reached();
}
