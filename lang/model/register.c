#include "lang/model/model.h"

bool registers_overlap(const Register *a, const Register *b, Overlap how)
{
    for (unsigned i = 0; a && b && i < a->part_count * b->part_count; i++) {
        const RegisterPart *p = &a->parts[i / b->part_count];
        const RegisterPart *q = &b->parts[i % b->part_count];

        if (p->file == q->file && p->number == q->number &&
            (how == OVERLAP_IN_REGISTER ||
             (p->first_bit < q->first_bit + q->bits &&
              q->first_bit < p->first_bit + p->bits))) {
            return true;
        }
    }
    return false;
}
